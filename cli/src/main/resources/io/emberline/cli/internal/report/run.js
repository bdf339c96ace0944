// Everything about the selected run.

const statusTag = run => span(`tag ${run.status}`, run.status);

/** What the run did, in the words of the graph: "insert → orders". */
function shortName(run) {
  const {job} = run;
  if (!job || run.action === run.name) return run.action;
  const [side, end, arrow] = job.outgoing.length ? [job.outgoing, 'to', '→'] : [job.incoming, 'from', '←'];
  return side.length === 1 ? `${job.title} ${arrow} ${side[0][end].title}` : run.action;
}

function datasetTable({inputs, outputs, committed}) {
  const figure = value => html('td', {class: 'number', title: value ? null : 'Not measured'}, value ?? '–');
  const row = verb => use => {
    const dataset = nodes[use.node];
    const version = use.version?.datasetVersion;
    const show = () => {
      graphView.select(dataset);
      byId('lineage').scrollIntoView({block: 'nearest'});
    };
    return html('tr', {}, html('td', {class: 'quiet'}, verb),
      html('td', {class: 'wrap'}, link(dataset.title, show), ' ', span('quiet small',
        joined(' · ', dataset.location, use.lifecycle?.toLowerCase(), version && `version ${version}`, use.rowChanges))),
      figure(use.rows), figure(use.bytes), figure(use.files));
  };
  return inputs.length + outputs.length > 0 && html('table', {},
    html('tr', {}, html('th', {colspan: 2}, heading('Datasets')),
      ['Rows', 'Bytes', 'Files'].map(name => html('th', {class: 'number', style: {verticalAlign: 'bottom'}}, name))),
    inputs.map(row('read')), outputs.map(row(committed ? 'wrote' : 'target')));
}

function showRun(run) {
  const details = detailsOf(run);
  const when = joined(' · ', run.start ? `Started ${moment(run.start)} UTC` : `Last event ${moment(run.end)} UTC`,
    duration(run.millis), run.status === 'UNFINISHED' && 'the log holds no ending', `run ${run.id}`);
  fill(byId('run'),
    html('div', {class: 'head'}, statusTag(run), html('h2', {}, run.name)),
    html('p', {class: 'quiet small wrap'}, when,
      run.parent && [' · in ', link(run.parent.name, () => runList.select(run.parent))]),
    details.error && [heading('Error'), details.cause && html('p', {class: 'finding'}, span('tag FAIL', 'CAUSE'), ' ', details.cause),
      html('pre', {class: 'error'}, details.error)],
    datasetTable(details),
    run.application ? applicationTimeline(run) : stageTimeline(run, details.emberline_stages),
    run.findings.length > 0 && [heading('Findings'),
      run.findings.map(finding => html('p', {class: 'finding'}, span('tag', finding.kind), ' ', finding.message))],
    details.gaps.length > 0 && [heading('Left out of its events'), details.gaps.map(gap => html('p', {class: 'finding'}, gap))],
    icebergReports(details),
    details.sql?.query && [heading('SQL'), html('pre', {}, details.sql.query)]);
}
