// The panel beside the graph: search results, or one node with its columns.

function openPanel(title, ...content) {
  const close = () => {
    byId('graph-search').value = '';
    graphView.select(undefined);
  };
  const panel = byId('inspector');
  panel.hidden = false;
  fill(panel, html('div', {class: 'head'}, html('h2', {class: 'grow'}, title),
    html('button', {'aria-label': 'Close', onclick: close}, '×')), content);
  panel.scrollTop = 0;
}

const nodeLink = node => link(node.kind === 'job' ? node.name : node.title, () => graphView.select(node));
const panelList = (items, render) => paged(html('ul', {}), items, 50, item => html('li', {}, render(item)));

function searchNodes(query) {
  const wanted = query.trim().toLowerCase();
  if (!wanted) {
    graphView.select(undefined);
    return [];
  }
  const found = [...datasets, ...nodes.filter(node => node.kind === 'job')]
    .filter(node => searchText(node).includes(wanted));
  openPanel(`${number(found.length)} found`, panelList(found, node =>
    [nodeLink(node), node.location && html('p', {class: 'quiet small wrap'}, node.location)]));
  return found;
}

/** The columns that one is made from. Each opens onto its own sources in turn. */
function sources(inputFields) {
  return html('ul', {}, listOf(inputFields).map(input => {
    const dataset = datasetsByKey.get(datasetKey(input));
    const how = listOf(input.transformations).map(step =>
      joined(' ', String(step.subtype ?? step.type).toLowerCase().replaceAll('_', ' '), step.masking && '(masked)'));
    const text = [`← ${dataset?.title ?? input.name}.`, html('b', {}, input.field), ' ',
      span('quiet small', how.join(', '))];
    return html('li', {}, expandable(text, dataset, input.field));
  }));
}

function expandable(text, dataset, column) {
  const inputFields = listOf(dataset?.lineage?.fields?.[column]?.inputFields);
  if (!inputFields.length) return text;
  const details = html('details', {}, html('summary', {}, text));
  details.addEventListener('toggle', () => details.append(sources(inputFields)), {once: true});
  return details;
}

function columnsOf(dataset) {
  if (!dataset.columns.length) return html('p', {class: 'quiet'}, 'Its events give no schema.');
  const shaping = listOf(dataset.lineage?.dataset);
  return [
    heading(count(dataset.columns.length, 'column')),
    paged(html('div', {}), dataset.columns, 200, ([name, type]) =>
      html('div', {class: 'column'}, expandable([name, span('type', type)], dataset, name))),
    shaping.length > 0 && [heading('Rows shaped by'), html('div', {class: 'column'}, sources(shaping))],
  ];
}

function neighbours(title, side, end) {
  return side.length > 0 && [heading(title), panelList(side, edge =>
    [nodeLink(edge[end]), html('p', {class: 'quiet small'}, edge.moved ? edge.label.join(', ') : 'not committed')])];
}

function inspect(node) {
  if (!node) {
    byId('inspector').hidden = true;
    return;
  }
  const where = html('p', {class: 'quiet small wrap'}, fullName(node));
  if (node.kind === 'dataset') {
    openPanel(node.title, where, columnsOf(node),
      neighbours('Written by', node.incoming, 'from'), neighbours('Read by', node.outgoing, 'to'));
  } else {
    openPanel(node.title, where,
      neighbours('Reads', node.incoming, 'from'), neighbours('Writes', node.outgoing, 'to'),
      heading(count(node.runs.length, 'run')), panelList([...node.runs].reverse(), run =>
        [link(moment(run.end), () => goToRun(run)), ' ', statusTag(run), ' ', duration(run.millis)]));
    runList.select(node.runs.at(-1));
  }
}
