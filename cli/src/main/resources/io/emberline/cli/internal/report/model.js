// The data that the report command embedded, with its references resolved.

const embedded = id => JSON.parse(byId(id).textContent);
const report = embedded('index');
const {nodes, edges, runs} = report;
const actions = runs.filter(run => !run.application);
const datasets = nodes.filter(node => node.kind === 'dataset');

nodes.forEach(node => Object.assign(node, {incoming: [], outgoing: [], runs: []}));
for (const edge of edges) {
  edge.from = nodes[edge.from];
  edge.to = nodes[edge.to];
  edge.from.outgoing.push(edge);
  edge.to.incoming.push(edge);
}
runs.forEach((run, position) => {
  run.position = position;
  run.job = nodes[run.job];
  run.parent = runs[run.parent];
  run.job?.runs.push(run);
});

const datasetKey = named => JSON.stringify([named.namespace, named.name]);
const datasetsByKey = new Map(datasets.map(node => [datasetKey(node), node]));
const fullName = node => node.location ?? node.name;
const searchText = node => joined(' ', fullName(node), node.table).toLowerCase();

/** Stages, datasets and reports of one run. They are parsed only now, so the page opens quickly. */
function detailsOf(run) {
  const chunk = embedded(`chunk-${Math.floor(run.position / report.runsPerChunk)}`);
  return chunk[run.position % report.runsPerChunk];
}

/** The node, with every node and edge that leads to it or follows from it. */
function lineageOf(node) {
  const all = new Set();
  for (const [side, end] of [['incoming', 'from'], ['outgoing', 'to']]) {
    const reached = new Set([node]);
    for (const next of reached) {
      all.add(next);
      for (const edge of next[side]) {
        all.add(edge);
        reached.add(edge[end]);
      }
    }
  }
  return all;
}
