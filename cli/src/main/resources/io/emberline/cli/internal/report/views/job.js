// A job over time: how long its runs took.

import {count, duration, number} from '#page/base/format.js';
import {median} from '#page/base/lists.js';
import {card, facts, masthead} from '#page/base/widgets.js';
import {historyChart} from '#page/charts/history.js';
import {alertsOfRun, hasFailed, runsByJob, runWithId, timeOf, titleOf} from '#page/data/model.js';
import {applicationOf} from '#page/views/mentions.js';
import {missingView} from '#page/views/missing.js';
import {runTable} from '#page/views/runs.js';

/** A job has no lasting number, so its address names any one of its runs. @param {URLSearchParams} place */
export function jobView(place) {
  const member = runWithId(place.get('job'));
  if (!member) return missingView('run', place.get('job'));
  const all = runsByJob[member.job];
  const completed = all.filter((run) => run.status === 'COMPLETE');
  const samples = all.map((run) => ({
    run,
    time: timeOf(run),
    value: run.millis,
    failed: hasFailed(run),
    alerts: alertsOfRun(run).filter((alert) => alert.kind === 'DURATION'),
  }));
  return [
    masthead(applicationOf(member), titleOf(member)),
    facts(
      [
        ['Runs', number(all.length)],
        ['Failed', number(all.filter(hasFailed).length)],
        [
          'Median duration',
          duration(median(completed.map((run) => run.millis))),
          `of ${count(completed.length, 'completed run')}`,
        ],
      ],
      'tiles',
    ),
    card('History', historyChart('Duration', samples, {height: 220})),
    card('Runs, newest first', runTable(all.toReversed())),
  ];
}
