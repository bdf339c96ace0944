// A dataset's columns, each of which opens onto its lineage, and its earlier schemas.

import {amendAddress, here} from '#page/base/address.js';
import {div, html, span} from '#page/base/dom.js';
import {count, joined, moment} from '#page/base/format.js';
import {card, disclosure, inParts, longList, note} from '#page/base/widgets.js';
import {report, timeOf} from '#page/data/model.js';
import {columnRelatives, rowShapers} from '#page/dataset/relatives.js';
import {runLink} from '#page/views/mentions.js';

/** @import {SchemaVersion} from '#page/data/schemas.js' */
/** @import {Column} from '#page/data/types.js' */

/** @param {number} dataset @param {Column} column @param {boolean} asked */
function columnRow(dataset, [name, type], asked) {
  const summary = [html('code', {}, name), ' ', span('quiet', type)];
  const details = disclosure(
    joined(' ', 'column', asked && 'target'),
    summary,
    () => columnRelatives(dataset, name),
    asked,
  );
  details.addEventListener('toggle', () => {
    if (!details.isConnected) return;
    if (details.open) amendAddress({column: name});
    else if (here().get('column') === name) amendAddress({column: undefined});
  });
  return details;
}

/** @param {number} dataset @param {SchemaVersion[]} versions @param {string | null} asked */
export function columnCard(dataset, versions, asked) {
  const latest = versions.at(-1);
  const current = new Map(latest ? report.schemas[latest.schema] : []);
  // Lineage may name a column that has gone since, or one of a dataset whose schema is not known.
  const traced = report.columnFlows.flatMap((flow) => [
    flow.from === dataset && flow.fromColumn,
    flow.to === dataset && flow.toColumn,
  ]);
  const others = new Set(
    traced.filter((name) => typeof name === 'string').filter((name) => !current.has(name)),
  );
  /** @type {Column[]} */
  const columns = [
    ...current,
    ...[...others].map((name) => /** @type {Column} */ ([name, latest ? 'not in the latest schema' : ''])),
  ];
  if (!columns.length) return card('Columns', note('Its events give no schema.'));
  const list = div('columns');
  const first = Math.max(30, 1 + columns.findIndex(([name]) => name === asked));
  const more = inParts(list, columns, first, (column) => columnRow(dataset, column, column[0] === asked));
  return card(
    'Columns',
    note('Open a column to follow it to its sources and its uses.'),
    list,
    more,
    rowShapers(dataset),
  );
}

/** @param {SchemaVersion} version */
function versionRow({run, schema, changes}) {
  const columns = report.schemas[schema];
  return [
    div('entry-head', runLink(run, moment(timeOf(run)))),
    html('p', {class: 'entry-body'}, changes.join('; ') || 'The first schema in this report.'),
    disclosure('', `All ${count(columns.length, 'column')}`, () =>
      html('p', {class: 'note'}, columns.map((column) => column.join(' ')).join(', ')),
    ),
  ];
}

/** @param {SchemaVersion[]} versions */
export const schemaCard = (versions) =>
  versions.length > 1 &&
  card('Schema changes', longList('entries schemas', versions.toReversed(), 5, versionRow));
