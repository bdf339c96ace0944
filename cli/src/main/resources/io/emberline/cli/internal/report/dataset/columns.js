// A dataset's columns, each of which opens onto its lineage, and its earlier schemas.

import {amendAddress, here} from '#page/base/address.js';
import {div, html, span} from '#page/base/dom.js';
import {count, joined, moment} from '#page/base/format.js';
import {card, disclosure, inParts, longList, note} from '#page/base/widgets.js';
import {latestSchema, report, runs, timeOf} from '#page/data/model.js';
import {columnRelatives, rowShapers} from '#page/dataset/relatives.js';
import {runLink} from '#page/views/mentions.js';

/** @import {Column, SchemaVersion, Spot} from '#page/data/types.js' */

/** @param {Spot[]} spots @param {number} dataset @param {Column} column @param {boolean} asked */
function columnRow(spots, dataset, [name, type], asked) {
  const summary = [html('code', {}, name), ' ', span('quiet', type)];
  const details = disclosure(
    joined(' ', 'column', asked && 'target'),
    summary,
    () => columnRelatives(spots, dataset, name),
    asked,
  );
  details.addEventListener('toggle', () => {
    if (!details.isConnected) return;
    if (details.open) amendAddress({column: name});
    else if (here().get('column') === name) amendAddress({column: undefined});
  });
  return details;
}

/** @param {Spot[]} spots @param {number} dataset @param {string | null} asked */
export function columnCard(spots, dataset, asked) {
  const latest = latestSchema(dataset);
  const current = new Map(latest);
  // Lineage may name a column that has gone since, or one of a dataset whose schema is not known.
  const others = spots
    .flatMap((spot) => (spot.dataset === dataset && spot.column) || [])
    .filter((name) => !current.has(name));
  /** @type {Column[]} */
  const columns = [
    ...current,
    ...others.map((name) => /** @type {Column} */ ([name, latest ? 'not in the latest schema' : ''])),
  ];
  if (!columns.length) return card('Columns', note('Its events give no schema.'));
  const list = div('columns');
  const first = Math.max(30, 1 + columns.findIndex(([name]) => name === asked));
  const more = inParts(list, columns, first, (column) =>
    columnRow(spots, dataset, column, column[0] === asked),
  );
  return card(
    'Columns',
    note('Open a column to follow it to its sources and its uses.'),
    list,
    more,
    rowShapers(spots, dataset),
  );
}

/** @param {SchemaVersion} version */
function versionRow({run, schema, changes}) {
  const columns = report.schemas[schema];
  return [
    div('entry-head', runLink(runs[run], moment(timeOf(runs[run])))),
    html('p', {class: 'entry-body'}, changes.join('; ') || 'This schema first appears here.'),
    disclosure('', `All ${count(columns.length, 'column')}`, () =>
      html('p', {class: 'note'}, columns.map((column) => column.join(' ')).join(', ')),
    ),
  ];
}

/** @param {SchemaVersion[]} versions */
export const schemaCard = (versions) =>
  versions.length > 1 &&
  card('Schema changes', longList('entries schemas', versions.toReversed(), 5, versionRow));
