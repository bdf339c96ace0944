// A run's stages, and what follows from their figures.

import {count, inWords, joined, number} from '#page/base/format.js';
import {listOf, sum} from '#page/base/lists.js';

/** @import {Run, Stage, StageFacet} from '#page/data/types.js' */
/** @typedef {Stage & {start: number, end: number}} TimedStage */

/** @param {Run} run @param {StageFacet | undefined} facet @returns {TimedStage[]} by start */
export const stagesOf = (run, facet) =>
  listOf(facet?.stages)
    .map((stage) => ({
      ...stage,
      start: Date.parse(stage.startTime),
      end: Date.parse(stage.endTime ?? '') || run.end,
    }))
    .filter((stage) => Number.isFinite(stage.start))
    .sort((a, b) => a.start - b.start);

/** Such as "shuffle for join on id". @param {Stage} stage */
function purposeOf({role, boundary}) {
  const keys = listOf(boundary?.keys).join(', ');
  const cause = boundary?.cause !== 'OTHER' && inWords(boundary?.cause);
  return joined(' ', inWords(role), cause && `for ${cause}`, keys && `on ${keys}`);
}

/** @param {Stage} stage */
export const workOf = (stage) => joined(' → ', ...listOf(stage.operators).map(String), purposeOf(stage));

/** Such as "8 tasks, 1 failed". @param {Stage} stage */
export function tasksOf({tasks}) {
  return joined(
    ', ',
    count(sum([tasks?.succeeded, tasks?.failed, tasks?.killed]), 'task'),
    Boolean(tasks?.failed) && `${number(tasks?.failed)} failed`,
    Boolean(tasks?.killed) && `${number(tasks?.killed)} killed`,
  );
}

/** @param {Stage} stage */
export const rowsReadBy = (stage) => sum([stage.input?.rows, stage.shuffleRead?.rows]);

/**
 * The parts of a period that no span covers.
 * @param {number} start
 * @param {number} end
 * @param {{start: number, end: number}[]} spans by start
 */
export function gapsBetween(start, end, spans) {
  const gaps = [];
  let covered = start;
  for (const span of [...spans, {start: end, end}]) {
    if (span.start > covered) gaps.push({start: covered, end: span.start});
    covered = Math.max(covered, span.end);
  }
  return gaps;
}
