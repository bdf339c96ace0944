// Everything about one dataset.

import {address} from '#page/base/address.js';
import {div, html} from '#page/base/dom.js';
import {count, moment, number} from '#page/base/format.js';
import {grouped} from '#page/base/lists.js';
import {card, link, longList, masthead, note, table} from '#page/base/widgets.js';
import {
  alertsOfDataset,
  datasetAt,
  datasets,
  historyOf,
  readSpots,
  report,
  timeOf,
  titleOf,
  touchesByDataset,
} from '#page/data/model.js';
import {columnCard, schemaCard} from '#page/dataset/columns.js';
import {historyCard} from '#page/dataset/history.js';
import {datasetRelatives} from '#page/dataset/relatives.js';
import {alertEntry, applicationOf, runLink, statusTag} from '#page/views/mentions.js';
import {missingView} from '#page/views/missing.js';

/** The jobs that write it, then those that read it. @param {number} dataset */
function jobCard(dataset) {
  const byJob = [...grouped(touchesByDataset[dataset], ({run, written}) => `${run.job} ${written}`).values()];
  byJob.sort((a, b) => Number(b[0].written) - Number(a[0].written));
  return card(
    'Jobs',
    table(
      ['Job', 'Application', 'What it does', 'Last run', '#Rows', '#Runs'],
      byJob,
      (touches) => {
        const {run, use, written} = touches[touches.length - 1];
        return [
          link(address({job: run.id}), titleOf(run)),
          applicationOf(run),
          written ? 'writes it' : 'reads it',
          [statusTag(run), ' ', runLink(run, moment(timeOf(run)))],
          number(use.rows),
          number(touches.length),
        ];
      },
      10,
    ),
  );
}

/** @param {URLSearchParams} place */
export async function datasetView(place) {
  const dataset = datasetAt(place.get('dataset'));
  if (dataset < 0) return missingView('dataset', place.get('dataset'));
  const {title, location} = datasets[dataset];
  const paths = new Set(touchesByDataset[dataset].flatMap(({use}) => use.path ?? []));
  const alerts = alertsOfDataset(dataset).toSorted((a, b) => b.time - a.time);
  const {series, versions} = await historyOf(dataset);
  const spots = await readSpots();
  return [
    masthead(
      'dataset',
      title,
      note(
        html('code', {}, location),
        paths.size > 1 && `, which stands for ${count(paths.size, 'dated or temporary path')}`,
      ),
    ),
    card(
      'Lineage',
      report.picture &&
        div(
          'controls corner',
          html('a', {class: 'button', href: address({lineage: location})}, 'Show in the graph'),
        ),
      datasetRelatives(spots, dataset),
    ),
    historyCard(dataset, series, versions, place.get('series')),
    div(
      'trouble',
      alerts.length > 0 && card('Alerts', longList('entries alerts', alerts, 5, alertEntry)),
      schemaCard(versions),
    ),
    columnCard(spots, dataset, place.get('column')),
    jobCard(dataset),
  ];
}
