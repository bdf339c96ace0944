// All the figures of one stage.

import {div, html} from '#page/base/dom.js';
import {bytes, count, duration, inWords, joined, number} from '#page/base/format.js';
import {listOf} from '#page/base/lists.js';
import {facts, table} from '#page/base/widgets.js';
import {tasksOf} from '#page/data/stages.js';
import {findingTag} from '#page/views/mentions.js';

/** @import {Finding, Moved, Stage} from '#page/data/types.js' */

/** @param {Moved | undefined} side */
const moved = (side) =>
  joined(', ', count(side?.rows, 'row'), bytes(side?.bytes), count(side?.pieces, 'piece'));

/** @param {Stage} stage @param {Finding[]} findings */
export function stageFigures(stage, findings) {
  const times = stage.taskMillis ?? {};
  const slowest = listOf(stage.slowest);
  return div(
    'stage-figures',
    findings.map((finding) => html('p', {}, findingTag(finding), ' ', finding.message)),
    facts([
      ['Status', inWords(stage.status)],
      ['Spark job', stage.jobId?.toString()],
      ['Attempts', number(stage.attempts)],
      ['Reads from stages', listOf(stage.parents).join(', ')],
      ['Makes again what was lost of stage', stage.repeats?.toString()],
      ['Tasks', tasksOf(stage)],
      ['Fastest task', duration(times.min)],
      ['Median task', duration(times.median)],
      ['95th percentile', duration(times.p95)],
      ['Slowest task', duration(times.max)],
      ['All tasks', duration(times.total)],
      ['Wait for the last task', duration(stage.barrierWaitMillis)],
      ['Idle slot time', duration(stage.idleSlotMillis)],
      ['Input', moved(stage.input)],
      ['Output', moved(stage.output)],
      ['Shuffle read', moved(stage.shuffleRead)],
      ['Shuffle write', moved(stage.shuffleWrite)],
      ['CPU', duration(stage.cpuMillis)],
      ['Garbage collection', duration(stage.gcMillis)],
      ['Fetch wait', duration(stage.fetchWaitMillis)],
      ['Spill', bytes(stage.spillBytes)],
      ['Peak memory', bytes(stage.peakMemoryBytes)],
    ]),
    slowest.length > 0 &&
      table(['Slowest tasks', 'Executor', '#Time', '#Rows read'], slowest, (task) => [
        `Partition ${task.partition}`,
        task.executor,
        duration(task.millis),
        number(task.rows),
      ]),
  );
}
