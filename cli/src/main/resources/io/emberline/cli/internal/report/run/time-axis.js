// Lanes on one axis of time.

import {cssPercent, div, html, span} from '#page/base/dom.js';
import {duration, withoutZeros} from '#page/base/format.js';
import {TIME_STEPS} from '#page/charts/plot.js';

/** @import {Content} from '#page/base/dom.js' */
/** @typedef {{start: number, end: number}} Period */

const MOST_TICKS = 6;

/** @param {Content} name @param {Content} track @param {Content} figure */
export const lane = (name, track, figure) =>
  span('lane', span('lane-name', name), span('track', track), span('lane-figure', figure));

/** An axis that holds all the periods. @param {Period[]} periods */
export function timeAxis(periods) {
  const start = periods.reduce((first, period) => Math.min(first, period.start), Infinity);
  const end = periods.reduce((last, period) => Math.max(last, period.end), start);
  const length = Math.max(end - start, 1);
  const step = TIME_STEPS.find((size) => length / size <= MOST_TICKS) ?? length;
  const ticks = [];
  for (let at = 0; at < length * 0.9; at += step) {
    ticks.push(
      html('span', {class: 'tick', style: {left: cssPercent(at / length)}}, withoutZeros(duration(at))),
    );
  }
  return {
    start,
    end,
    ruler: div('ruler', lane('', ticks, '')),
    /** @param {string} classes @param {Period} period @param {Content[]} content */
    bar: (classes, period, ...content) => {
      const style = {
        left: cssPercent((period.start - start) / length),
        width: cssPercent((period.end - period.start) / length),
      };
      return html(
        'span',
        {class: `bar ${classes}`, style, title: duration(period.end - period.start)},
        content,
      );
    },
  };
}

/** @typedef {ReturnType<typeof timeAxis>} TimeAxis */

/** @param {TimeAxis} axis @param {string} name @param {string} meaning @param {Period[]} gaps */
export function gapLane(axis, name, meaning, gaps) {
  const total = gaps.reduce((millis, gap) => millis + gap.end - gap.start, 0);
  const bars = gaps.map((gap) => axis.bar('driver', gap));
  return div('driver-lane', lane([html('b', {}, name), span('remark', meaning)], bars, duration(total)));
}
