// The list of datasets.

import {amendAddress} from '#page/base/address.js';
import {div, fill, html, span} from '#page/base/dom.js';
import {bytes, count, moment, number} from '#page/base/format.js';
import {matcher} from '#page/base/lists.js';
import {masthead, note, searchBox, table} from '#page/base/widgets.js';
import {sparkline} from '#page/charts/sparkline.js';
import {
  alertsOfDataset,
  datasets,
  latestTouch,
  namesOf,
  report,
  timeOf,
  touchesByDataset,
} from '#page/data/model.js';
import {alertTag, datasetLink, kindTags} from '#page/views/mentions.js';

/** Its names, the real paths that were folded into it, and its columns. @param {number} dataset */
function searchText(dataset) {
  const uses = touchesByDataset[dataset].map(({use}) => use);
  const columns = [...new Set(uses.flatMap((use) => use.schema ?? []))].flatMap(
    (schema) => report.schemas[schema],
  );
  const names = new Set([...uses.flatMap((use) => use.path ?? []), ...columns.map(([name]) => name)]);
  return [namesOf(datasets[dataset]), ...names].join().toLowerCase();
}

/** @param {number} dataset */
function row(dataset) {
  const latest = latestTouch(dataset);
  const verb = latest?.written ? (latest.run.committed ? 'written' : 'not committed') : 'read';
  return [
    [datasetLink(dataset), span('remark', datasets[dataset].location)],
    alertsOfDataset(dataset).length > 0 && kindTags(alertsOfDataset(dataset), alertTag),
    sparkline(datasets[dataset].recentRows),
    latest && [span('nowrap', moment(timeOf(latest.run))), span('remark', verb)],
    number(latest?.use.rows),
    bytes(latest?.use.bytes),
  ];
}

/** @param {URLSearchParams} place */
export function datasetsView(place) {
  const byTitle = [...datasets.keys()].sort((a, b) => datasets[a].title.localeCompare(datasets[b].title));
  const results = div('');
  const tally = html('p', {class: 'note', role: 'status'});
  /** @type {string[] | undefined} */
  let texts;
  const show = (/** @type {string} */ query) => {
    const matches = matcher(query);
    if (query) texts ??= datasets.map((_, dataset) => searchText(dataset));
    const shown = byTitle.filter((dataset) => matches(texts?.[dataset] ?? ''));
    const headings = ['Dataset', 'Alerts', 'Recent rows', 'Latest', '#Rows', '#Bytes'];
    fill(tally, count(shown.length, 'dataset'));
    fill(results, shown.length ? table(headings, shown, row) : note('No dataset matches.'));
  };
  const search = searchBox('Filter by name, path or column', place.get('q'), (query) => {
    amendAddress({q: query || undefined});
    show(query);
  });
  show(search.value);
  return [masthead('', 'Datasets'), div('card', div('controls', search), tally, results)];
}
