// An application's actions on one axis of time.

import {div, span} from '#page/base/dom.js';
import {count, duration} from '#page/base/format.js';
import {card, dotted, inParts} from '#page/base/widgets.js';
import {childrenOf, hasFailed, timeOf} from '#page/data/model.js';
import {gapsBetween} from '#page/data/stages.js';
import {gapLane, lane, timeAxis} from '#page/run/time-axis.js';
import {originOf, runLink, statusTag, troubleTags} from '#page/views/mentions.js';

/** @import {Run} from '#page/data/types.js' */

/** @param {Run} run */
const periodOf = (run) => ({start: timeOf(run), end: run.end});

/** @param {Run} application */
export function actionTimeline(application) {
  const actions = childrenOf(application).toSorted((a, b) => timeOf(a) - timeOf(b));
  if (!actions.length) return undefined;
  const axis = timeAxis([application, ...actions].map(periodOf));
  const lanes = div('');
  const more = inParts(lanes, actions, 40, (run) => {
    const name = [
      runLink(run),
      ' ',
      run.status !== 'COMPLETE' && [statusTag(run), ' '],
      troubleTags(run),
      span('remark', dotted(originOf(run), run.description)),
    ];
    return div(
      'action',
      lane(name, axis.bar(hasFailed(run) ? 'failed' : 'solid', periodOf(run)), duration(run.millis)),
    );
  });
  const gaps = gapsBetween(axis.start, axis.end, actions.map(periodOf));
  const allTimed = actions.every((run) => run.millis !== undefined);
  return card(
    count(actions.length, 'action') ?? '',
    axis.ruler,
    allTimed && gapLane(axis, 'Between actions', 'no run open', gaps),
    lanes,
    more,
  );
}
