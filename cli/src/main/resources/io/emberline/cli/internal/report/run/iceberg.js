// Iceberg's scan and commit reports, with every field that they hold.

import {html, span} from '#page/base/dom.js';
import {bytes, duration, joined, number} from '#page/base/format.js';
import {card, disclosure, facts} from '#page/base/widgets.js';

/** @import {Fact} from '#page/base/widgets.js' */
/** @import {IcebergReport} from '#page/data/types.js' */

const GIST = ['resultDataFiles', 'skippedDataFiles', 'addedRecords', 'removedRecords', 'totalRecords'];

/** "addedDataFiles" becomes "added data files". @param {string} key */
const spelledOut = (key) =>
  key.replace(/InBytes$/, '').replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);

/** @param {string} key @param {unknown} value @returns {Fact} */
function fact(key, value) {
  const name = spelledOut(key).replace(/^./, (letter) => letter.toUpperCase());
  if (typeof value === 'number') {
    return [name, (key.endsWith('InBytes') ? bytes : key.endsWith('Duration') ? duration : number)(value)];
  }
  if (Array.isArray(value)) return [name, value.join(', ')];
  return [name, typeof value === 'string' ? value : JSON.stringify(value)];
}

/** @param {IcebergReport} report */
function reportOf({kind, table, facet: {snapshotId, scanMetrics, commitMetrics, metadata, ...rest}}) {
  /** @type {Record<string, unknown>} */
  const fields = {...rest, ...Object(scanMetrics ?? commitMetrics)};
  const gist = GIST.filter((key) => key in fields).map(
    (key) => `${fact(key, fields[key])[1]} ${spelledOut(key)}`,
  );
  const summary = [
    kind === 'Scan' ? 'Scan of ' : 'Commit to ',
    html('b', {}, table),
    snapshotId !== undefined && `, snapshot ${snapshotId}`,
    span('remark', joined(', ', typeof rest.operation === 'string' && rest.operation, ...gist)),
  ];
  return disclosure('iceberg', summary, () =>
    facts([
      ...Object.entries(fields).map(([key, value]) => fact(key, value)),
      ...Object.entries(Object(metadata)).map(
        ([key, value]) => /** @type {Fact} */ ([key, fact('', value)[1]]),
      ),
    ]),
  );
}

/** @param {IcebergReport[] | undefined} reports */
export const icebergCard = (reports) => reports && card('Iceberg', reports.map(reportOf));
