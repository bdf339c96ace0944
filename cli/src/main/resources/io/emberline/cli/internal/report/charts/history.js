// One figure over time, with the band that was expected, alerts, failures and changes of schema.

import UPlot from 'uplot';
import {address} from '#page/base/address.js';
import {html, span} from '#page/base/dom.js';
import {clock, DAY_MILLIS, date, moment, weekday} from '#page/base/format.js';
import {dotted, note, tag} from '#page/base/widgets.js';
import {axis, colour, FROM_ZERO, plot, UNITS, valueAxis} from '#page/charts/plot.js';
import {alertTag, kindTags, runLink} from '#page/views/mentions.js';

/** @import {Alert, Band, Run} from '#page/data/types.js' */

/**
 * @typedef {object} Sample
 * @property {Run} run
 * @property {number} time
 * @property {number} [value]
 * @property {Band} [expected]
 * @property {Alert[]} alerts
 * @property {boolean} [failed]
 * @property {string[]} [partitions]
 */

const MOST_DOTS = 90;

/** @param {UPlot} chart @param {number} time */
const xOf = (chart, time) => chart.valToPos(time, 'x', true);

/** @param {UPlot} chart @param {number[]} times */
function drawSchemaChanges(chart, times) {
  const {ctx, bbox} = chart;
  ctx.strokeStyle = colour('schema')();
  ctx.lineWidth = 1.5 * devicePixelRatio;
  ctx.setLineDash([4 * devicePixelRatio, 3 * devicePixelRatio]);
  ctx.beginPath();
  for (const time of times) {
    ctx.moveTo(xOf(chart, time), bbox.top);
    ctx.lineTo(xOf(chart, time), bbox.top + bbox.height);
  }
  ctx.stroke();
}

/** A triangle on each point with an alert, and a cross on each failure. @param {UPlot} chart @param {Sample[]} samples */
function drawMarks(chart, samples) {
  const {ctx} = chart;
  Object.assign(ctx, {
    font: `bold ${20 * devicePixelRatio}px sans-serif`,
    textAlign: 'center',
    textBaseline: 'middle',
  });
  for (const {time, value, alerts, failed} of samples.filter(
    (sample) => sample.failed || sample.alerts.length,
  )) {
    ctx.fillStyle = colour(failed ? 'bad' : 'warn-mark')();
    ctx.fillText(
      alerts.length && !failed ? '▲' : '✕',
      xOf(chart, time),
      chart.valToPos(value ?? 0, 'y', true),
    );
  }
}

/** @param {UPlot} _chart @param {number[]} ticks */
function timeLabels(_chart, ticks) {
  const step = ticks.length > 1 ? ticks[1] - ticks[0] : DAY_MILLIS;
  return ticks.map((tick) => {
    if (step >= 28 * DAY_MILLIS) return date(tick).slice(0, 7);
    const time = step >= DAY_MILLIS ? weekday(tick) : clock(tick).slice(0, step < 60_000 ? 8 : 5);
    return `${time}\n${date(tick).slice(5)}`;
  });
}

/** A date whose local fields are those of UTC, from which uPlot takes its ticks. @param {number} time */
const asUtc = (time) => UPlot.tzDate(new Date(time), 'Etc/UTC');

/**
 * @param {keyof typeof UNITS} figure
 * @param {Sample[]} unordered
 * @param {{height: number, schemaChanges?: number[]}} settings
 */
export function historyChart(figure, unordered, {height, schemaChanges = []}) {
  const samples = unordered.toSorted((a, b) => a.time - b.time);
  const unit = UNITS[figure];
  const last = samples.findLastIndex((sample) => sample.value !== undefined);
  if (last < 0) return html('div', {class: 'chart'}, html('h3', {}, figure), note('Not measured.'));
  const margin = Math.max((samples[samples.length - 1].time - samples[0].time) * 0.03, 1000);
  const few = samples.length < MOST_DOTS;
  const edge = {
    stroke: colour('band-edge'),
    width: 1,
    spanGaps: true,
    points: {show: few, size: 4, width: 0, fill: colour('band-edge')},
  };
  const drawOver = (/** @type {UPlot} */ chart) => {
    chart.ctx.save();
    chart.ctx.clip(
      new Path2D(`M${chart.bbox.left} 0h${chart.bbox.width}v${chart.ctx.canvas.height}H${chart.bbox.left}z`),
    );
    drawSchemaChanges(chart, schemaChanges);
    drawMarks(chart, samples);
    chart.ctx.restore();
  };
  return plot({
    title: figure,
    first: last,
    data: [
      samples.map(({time}) => time),
      samples.map(({expected}) => expected?.[1] ?? null),
      samples.map(({expected}) => expected?.[0] ?? null),
      samples.map(({value}) => value ?? null),
    ],
    options: {
      height,
      ms: 1,
      tzDate: asUtc,
      scales: {
        x: {
          range: (_chart, min, max) => [
            Math.max(min, samples[0].time) - margin,
            Math.min(max, samples[samples.length - 1].time) + margin,
          ],
        },
        y: FROM_ZERO,
      },
      axes: [axis({space: 64, size: 44, grid: {show: false}, values: timeLabels}), valueAxis(unit)],
      series: [
        {},
        edge,
        edge,
        {
          stroke: colour('series'),
          width: 2,
          points: {show: few, size: 6, fill: colour('series')},
        },
      ],
      bands: [{series: [1, 2], fill: colour('band')}],
      hooks: {draw: [drawOver]},
    },
    describe: (point) => {
      const {run, time, value, expected, alerts, failed, partitions} = samples[point];
      return [
        dotted(
          runLink(run, moment(time)),
          html('b', {}, unit.exact(value) ?? 'not measured'),
          expected &&
            `expected ${expected[0] > 0 ? unit.exact(expected[0]) : 'up'} to ${unit.exact(expected[1])}`,
          partitions?.slice(0, 3).join(', '),
        ),
        ' ',
        kindTags(alerts, alertTag),
        failed && tag('bad', 'failed'),
      ];
    },
    open: (point) => location.assign(address({run: samples[point].run.id})),
  });
}

export const historyLegend = () =>
  html(
    'p',
    {class: 'legend'},
    span('', span('key band'), 'expected'),
    span('', span('warn', '▲'), ' alert'),
    span('', span('bad', '✕'), ' failed'),
    span('', span('key schema'), 'schema changed'),
  );
