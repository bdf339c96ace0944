// Iceberg's scan and commit reports, with every field that they hold.

/** "addedDataFiles" becomes "Added data files". */
function inWords(key) {
  const words = key.replace(/InBytes$/, '').replace(/([a-z])([A-Z])/g, '$1 $2').replace(/ [A-Z][a-z]/g, s => s.toLowerCase());
  return words.charAt(0).toUpperCase() + words.slice(1);
}

function icebergValue(key, value) {
  if (typeof value !== 'number') return typeof value === 'object' && value ? JSON.stringify(value) : value;
  if (key.endsWith('InBytes')) return bytes(value);
  return key.endsWith('Duration') ? duration(value) : number(value);
}

function icebergReport(kind, dataset, {snapshotId, scanMetrics, commitMetrics, metadata, projectedFieldNames, ...rest}) {
  const metrics = scanMetrics ?? commitMetrics ?? {};
  const gist = joined(', ', rest.operation,
    ...['resultDataFiles', 'skippedDataFiles', 'addedRecords', 'removedRecords', 'totalRecords']
      .map(key => Number.isFinite(metrics[key]) && `${number(metrics[key])} ${inWords(key).toLowerCase()}`));
  return html('details', {class: 'iceberg'},
    html('summary', {}, `${kind} `, html('b', {}, dataset.title), snapshotId && `, snapshot ${snapshotId}`, ' ', span('quiet', gist && `(${gist})`)),
    facts([
      ...Object.entries({...rest, ...metrics}).map(([key, value]) => [inWords(key), icebergValue(key, value)]),
      ['Projected fields', listOf(projectedFieldNames).join(', ')],
      ...Object.entries(metadata ?? {}).map(([key, value]) => [key, icebergValue('', value)]),
    ]));
}

function icebergReports({inputs, outputs}) {
  const reports = (uses, facet, kind) => uses.filter(use => use[facet]).map(use => icebergReport(kind, nodes[use.node], use[facet]));
  const all = [...reports(inputs, 'icebergScanReport', 'Scan of'), ...reports(outputs, 'icebergCommitReport', 'Commit to')];
  return all.length > 0 && [heading('Iceberg'), all];
}
