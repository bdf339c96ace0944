// A dataset's schemas over time.

import {grouped} from '#page/base/lists.js';
import {report, touchesByDataset} from '#page/data/model.js';

/** @import {Column, Run} from '#page/data/types.js' */
/** @typedef {{run: Run, schema: number, changes: string[]}} SchemaVersion */

/** @param {Column[]} before @param {Column[]} after */
function changesBetween(before, after) {
  const [old, current] = [new Map(before), new Map(after)];
  return [
    ...before.filter(([name]) => !current.has(name)).map(([name]) => `${name} is gone`),
    ...after.flatMap(([name, type]) => {
      if (!old.has(name)) return `${name} is new`;
      return old.get(name) === type ? [] : `${name}: ${old.get(name)} → ${type}`;
    }),
  ];
}

/**
 * The first schema, and each change. Writes say what the dataset holds, so reads count only if there are none.
 * Two jobs may each see a schema of their own, so a run is compared with the last one of its job.
 * @param {number} dataset
 * @returns {SchemaVersion[]} oldest first
 */
export function schemaVersions(dataset) {
  const described = touchesByDataset[dataset].filter(({use}) => use.schema !== undefined);
  const bySide = grouped(described, ({run, written}) => (written ? run.committed && 'written' : 'read'));
  /** @type {SchemaVersion[]} */
  const versions = [];
  /** @type {Map<number, number>} */
  const lastOfJob = new Map();
  for (const {run, use} of bySide.get('written') ?? bySide.get('read') ?? described) {
    const schema = use.schema ?? 0;
    const previous = versions.at(-1);
    if (schema !== previous?.schema && schema !== lastOfJob.get(run.job)) {
      const changes = previous ? changesBetween(report.schemas[previous.schema], report.schemas[schema]) : [];
      if (!previous || changes.length) versions.push({run, schema, changes});
    }
    lastOfJob.set(run.job, schema);
  }
  return versions;
}
