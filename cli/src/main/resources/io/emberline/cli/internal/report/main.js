// Fills the page.

function showHeader(findings) {
  const applications = [...new Set(runs.filter(run => run.application).map(run => run.name))];
  const more = applications.length - 3;
  const title = joined(' ', applications.slice(0, 3).join(', '), more > 0 && `and ${number(more)} more`) || 'Lineage';
  document.title = `${title} · Emberline report`;
  fill(byId('title'), title);
  if (runs.length) {
    const start = runs.reduce((first, run) => Math.min(first, run.start ?? run.end), Infinity);
    fill(byId('period'), `${moment(start)} to ${moment(runs.at(-1).end)} UTC`);
  }
  const ended = status => actions.filter(run => run.status === status).length;
  const total = (value, name, alarm) =>
    html('div', {class: value > 0 && alarm}, html('dt', {}, name), html('dd', {}, number(value)));
  const failedApplications = runs.filter(run => run.application && run.status === 'FAIL').length;
  fill(byId('totals'), total(actions.length, 'Runs'), total(ended('FAIL'), 'Failed', 'bad'),
    ended('ABORT') > 0 && total(ended('ABORT'), 'Aborted', 'bad'),
    ended('UNFINISHED') > 0 && total(ended('UNFINISHED'), 'Unfinished', 'warn'),
    failedApplications > 0 && total(failedApplications, 'Failed applications', 'bad'),
    total(datasets.length, 'Datasets'), total(findings, 'Findings', 'warn'));
}

const linkedRun = () => runs.find(run => location.hash === `#run=${encodeURIComponent(run.id)}`);

/** The run that a reader most likely came for: the latest failure, else the slowest. */
function mostTelling() {
  return actions.findLast(run => run.status === 'FAIL') ??
    actions.reduce((slowest, run) => ((run.millis ?? 0) > (slowest.millis ?? 0) ? run : slowest), actions[0]) ?? runs[0];
}

showHeader(showFindings());
byId('graph-search').addEventListener('input', input => searchNodes(input.target.value));
byId('graph-search').addEventListener('keydown', key => {
  if (key.key === 'Enter') graphView.select(searchNodes(key.target.value)[0]);
});
addEventListener('hashchange', () => linkedRun() && goToRun(linkedRun()));
graphView.start();
runList.start();
if (runs.length) runList.select(linkedRun() ?? mostTelling(), {remember: false});
else byId('run-row').hidden = true;
