// A run's stages on one time axis. A bar is as tall as the run's slots, and filled where they were busy.

const percent = share => `${100 * Math.max(0, Math.min(1, share || 0))}%`;
const lane = (tag, attributes, name, track, figure) => html(tag, {...attributes, class: joined(' ', 'lane', attributes.class)},
  span('clip', name), span('track', track), span('number', figure));

/** Places spans of time between `start` and `end`. */
function timeAxis(start, end) {
  const length = Math.max(end - start, 1);
  const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1e3, 2e3, 5e3, 1e4, 15e3, 3e4, 6e4, 12e4, 3e5, 6e5, 9e5, 18e5, 36e5];
  const step = steps.find(size => length / size <= 7) ?? Math.ceil(length / 7 / 36e5) * 36e5;
  const ticks = [];
  for (let at = 0; at < length * 0.95; at += step) {
    const text = at ? duration(at).replace(/\.0 | 00 \w+$/, ' ') : '0';
    ticks.push(html('span', {class: 'tick', style: {left: percent(at / length)}}, text));
  }
  return {
    element: lane('div', {class: 'axis'}, '', ticks, ''),
    place: (from, to) => ({left: percent((from - start) / length), width: percent((to - from) / length)}),
  };
}

function busyShape(busySlots, slots) {
  const outline = busySlots.map((busy, i) => `V${1 - Math.min(1, busy / slots || 0)}H${i + 1}`).join('');
  return svg('svg', {viewBox: `0 0 ${busySlots.length} 1`, preserveAspectRatio: 'none'},
    svg('path', {d: `M0 1${outline}V1z`}));
}

function purposeOf(stage) {
  const cause = stage.boundary?.cause;
  const keys = listOf(stage.boundary?.keys).join(', ');
  return joined(' ', String(stage.role ?? '').toLowerCase(),
    cause && cause !== 'OTHER' && `for ${String(cause).toLowerCase()}`, keys && `on ${keys}`);
}

function stageDetail(stage) {
  const moved = side => joined(', ', count(side?.rows, 'row'), bytes(side?.bytes), count(side?.pieces, 'piece'));
  const tasks = Object.entries(stage.tasks ?? {}).filter(([, n]) => n > 0).map(([end, n]) => `${number(n)} ${end}`);
  const times = stage.taskMillis ?? {};
  const slowest = listOf(stage.slowest);
  const cells = (tag, values) => html('tr', {}, values.map((value, i) => html(tag, {class: i > 1 && 'number'}, value ?? '–')));
  return html('div', {class: 'stage-detail'},
    facts([
      ['Status', stage.status], ['Spark job', stage.jobId], ['Attempts', number(stage.attempts)],
      ['Reads from stages', listOf(stage.parents).join(', ')], ['Tasks', tasks.join(', ')],
      ['Fastest task', duration(times.min)], ['Median task', duration(times.median)],
      ['95th percentile', duration(times.p95)], ['Slowest task', duration(times.max)],
      ['All tasks', duration(times.total)], ['Wait for the last task', duration(stage.barrierWaitMillis)],
      ['Idle slot time', duration(stage.idleSlotMillis)], ['Input', moved(stage.input)], ['Output', moved(stage.output)],
      ['Shuffle read', moved(stage.shuffleRead)], ['Shuffle write', moved(stage.shuffleWrite)],
      ['CPU', duration(stage.cpuMillis)], ['Garbage collection', duration(stage.gcMillis)],
      ['Fetch wait', duration(stage.fetchWaitMillis)], ['Spill', bytes(stage.spillBytes)],
      ['Peak memory', bytes(stage.peakMemoryBytes)],
    ]),
    slowest.length > 0 && html('table', {}, cells('th', ['Slowest tasks', 'Executor', 'Time', 'Rows']),
      slowest.map(task => cells('td', [`Partition ${task.partition}`, task.executor, duration(task.millis), number(task.rows)]))));
}

function stageLane(stage, axis, {slots, critical, findings}) {
  const millis = stage.end - stage.start;
  const busy = listOf(stage.busySlots);
  const wait = stage.barrierWaitMillis;
  const bar = Number.isFinite(millis) &&
    html('span', {class: stage.role === 'SHUFFLE' ? 'span barrier' : 'span', style: axis.place(stage.start, stage.end)},
      busy.length > 0 && busyShape(busy, slots),
      wait > 0 && html('span', {class: 'wait', title: `Waited ${duration(wait)} for the last task`, style: {width: percent(wait / millis)}}));
  const kinds = new Set(findings.filter(finding => finding.stageId === stage.stageId).map(finding => finding.kind));
  const failed = /FAIL/i.test(stage.status);
  const name = [
    span('', html('b', {class: 'stage-name'}, critical.has(stage.stageId) && '◆ ', `Stage ${stage.stageId}`), ' ',
      span('quiet small', count(stage.tasks?.succeeded, 'task')), ' ',
      failed && span('tag FAIL', stage.status), [...kinds].map(kind => [span('tag', kind), ' '])),
    span('quiet small clip', purposeOf(stage)),
  ];
  const details = html('details', {class: critical.has(stage.stageId) ? 'stage critical' : 'stage'},
    lane('summary', {title: purposeOf(stage)}, name, bar, stage.endTime ? duration(millis) : 'running'));
  details.addEventListener('toggle', () => details.append(stageDetail(stage)), {once: true});
  return details;
}

function stageTimeline(run, facet) {
  const stages = listOf(facet?.stages)
    .map(stage => ({...stage, start: Date.parse(stage.startTime), end: stage.endTime ? Date.parse(stage.endTime) : run.end}));
  if (!stages.length) {
    return [heading('Stages'), html('p', {class: 'quiet'}, facet?.omittedStages > 0
      ? `Its event had no room for its ${count(facet.omittedStages, 'stage')}.` : 'Its events describe no stages.')];
  }
  const times = [run.start, run.end, ...stages.flatMap(stage => [stage.start, stage.end])].filter(Number.isFinite);
  const axis = timeAxis(times.reduce((a, b) => Math.min(a, b)), times.reduce((a, b) => Math.max(a, b)));
  const context = {
    slots: facet.slots ?? stages.flatMap(stage => listOf(stage.busySlots)).reduce((a, b) => Math.max(a, b), 1),
    critical: new Set(listOf(facet.criticalPath)),
    findings: run.findings,
  };
  const key = (className, text) => span('', span(`key ${className}`), text);
  return [
    heading(joined(' · ', count(stages.length, 'stage'), facet.omittedStages > 0 && `${number(facet.omittedStages)} more not in the event`,
      count(facet.shuffleCount, 'shuffle'), count(facet.slots, 'slot'))),
    axis.element,
    paged(html('div', {}), stages, 40, stage => stageLane(stage, axis, context)),
    html('p', {class: 'legend'}, key('critical', '◆ busy slots, on the critical path'), key('busy', 'busy slots, off it'),
      key('idle', 'slots idle or used elsewhere'), key('waiting', 'waiting for the last task'), key('barrier', 'shuffle barrier')),
  ];
}

/** An application's runs on one time axis, which shows the driver's own time as gaps. */
function applicationTimeline(application) {
  const children = runs.filter(run => run.parent === application);
  if (!children.length) return null;
  const axis = timeAxis(application.start ?? children[0].start ?? children[0].end, Math.max(application.end, children.at(-1).end));
  return [heading(count(children.length, 'run')), axis.element, paged(html('div', {}), children, 40, run =>
    lane('button', {class: 'child', title: run.name, onclick: () => runList.select(run)}, shortName(run),
      html('span', {class: `span ${run.status}`, style: axis.place(run.start ?? run.end, run.end)}), duration(run.millis)))];
}
