// The lists of runs and of findings.

const runList = (() => {
  const PAGE = 12;
  const FILTERS = {all: () => true, bad: run => run.status !== 'COMPLETE', findings: run => run.findings.length > 0};
  const began = run => run.start ?? run.end;
  const ORDERS = {
    oldest: (a, b) => began(a) - began(b),
    newest: (a, b) => began(b) - began(a),
    slowest: (a, b) => (b.millis ?? -1) - (a.millis ?? -1),
  };
  const manyDays = runs.length > 0 && moment(runs[0].end).slice(0, 10) !== moment(runs.at(-1).end).slice(0, 10);
  let listed = [];
  let selected;

  function row(run) {
    const rows = (figure, direction) => figure !== '-' && `${figure.replace('>=', '≥')} ${direction}`;
    const remarks = joined(' · ', moment(began(run)).slice(manyDays ? 5 : 11), run.application && 'application',
      run.status !== 'COMPLETE' && run.status, joined(', ', rows(run.rowsIn, 'in'), rows(run.rowsOut, 'out')));
    return html('button', {class: run === selected ? 'row selected' : 'row', title: run.name, onclick: () => select(run)},
      span(`dot ${run.status}`),
      span('grow', span('clip', run.application ? html('b', {}, run.name) : shortName(run)), span('quiet small clip', remarks)),
      run.findings.length > 0 && span('tag', run.findings[0].kind),
      span('number', duration(run.millis)));
  }

  function render(first) {
    const list = byId('run-list');
    const focused = list.contains(document.activeElement);
    if (listed.length) paged(list, listed, PAGE, row, first);
    else fill(list, html('p', {class: 'empty'}, 'No run matches.'));
    if (focused) list.querySelector('.selected')?.focus({preventScroll: true});
  }

  function refilter() {
    const wanted = byId('run-search').value.trim().toLowerCase();
    const named = new Set(wanted ? datasets.filter(node => searchText(node).includes(wanted)) : []);
    const jobs = new Set(edges.flatMap(({from, to}) => (named.has(from) ? [to] : named.has(to) ? [from] : [])));
    const matches = run => jobs.has(run.job) || `${run.name} ${run.id}`.toLowerCase().includes(wanted);
    listed = runs.filter(FILTERS[byId('run-show').value]).filter(matches).sort(ORDERS[byId('run-order').value]);
    render(0);
  }

  function select(run, {remember = true} = {}) {
    selected = run;
    render(listed.indexOf(run));
    showRun(run);
    if (remember) history.replaceState(null, '', `#run=${encodeURIComponent(run.id)}`);
  }

  function start() {
    for (const id of ['run-search', 'run-show', 'run-order']) byId(id).addEventListener('input', refilter);
    refilter();
  }

  return {start, select};
})();

function goToRun(run) {
  runList.select(run);
  byId('run-row').scrollIntoView();
}

/** Those of the slowest runs come first: they are where time can be won. */
function showFindings() {
  const all = runs.filter(run => run.findings.length).sort((a, b) => (b.millis ?? 0) - (a.millis ?? 0))
    .flatMap(run => run.findings.map(finding => ({run, ...finding})));
  const kinds = new Map();
  all.forEach(({kind}) => kinds.set(kind, (kinds.get(kind) ?? 0) + 1));
  byId('findings').hidden = !all.length;
  fill(byId('finding-kinds'), [...kinds].map(([kind, times]) => `${number(times)} ${kind}`).join(', '));
  paged(byId('finding-list'), all, 4, ({run, kind, message, stageId}) =>
    html('button', {class: 'row', onclick: () => goToRun(run)}, span('tag', kind),
      span('grow', span('wrap', message),
        span('quiet small clip', joined(' · ', run.name, stageId != null && `stage ${stageId}`, moment(run.end))))));
  return all.length;
}
