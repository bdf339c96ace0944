// What is usual for a run, going by the runs of its job before it.

import {median} from '#page/base/lists.js';
import {runsByJob} from '#page/data/model.js';

/** @import {Run} from '#page/data/types.js' */

const FEWEST_RUNS = 3;
const MOST_RUNS = 14;

/**
 * The completed runs before it, oldest first. An application may run one job several times, as with two
 * counts of one table. The second of tonight is then like the second of other nights.
 * @param {Run} run
 */
export function precedentsOf(run) {
  const siblings = runsByJob[run.job];
  /** @type {Map<number, number>} */
  const seenByParent = new Map();
  const turns = siblings.slice(0, siblings.indexOf(run) + 1).map((its) => {
    const turn = its.parent === undefined ? 0 : (seenByParent.get(its.parent) ?? 0);
    if (its.parent !== undefined) seenByParent.set(its.parent, turn + 1);
    return {its, turn};
  });
  const own = turns.pop()?.turn;
  const completed = turns.filter(({its}) => its.status === 'COMPLETE');
  const alike = completed.filter(({turn}) => turn === own);
  return (alike.length ? alike : completed).map(({its}) => its);
}

/** @param {Run} run */
export function usualMillis(run) {
  const recent = precedentsOf(run).slice(-MOST_RUNS);
  return recent.length < FEWEST_RUNS ? undefined : median(recent.map((its) => its.millis));
}
