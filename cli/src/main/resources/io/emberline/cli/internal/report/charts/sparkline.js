// A few recent figures as tiny bars, for a row of a table.

import {svg} from '#page/base/dom.js';
import {largest} from '#page/base/lists.js';

const WIDTH = 120;
const HEIGHT = 24;

/** @param {number[]} values oldest first */
export function sparkline(values) {
  if (values.length < 2) return undefined;
  const step = Math.min(8, WIDTH / values.length);
  const top = largest(values) || 1;
  const bars = values.map((value, i) => {
    const height = Math.max(1, (HEIGHT * value) / top);
    return svg('rect', {x: i * step, y: HEIGHT - height, width: step * 0.75, height, rx: 1});
  });
  return svg('svg', {class: 'sparkline', width: WIDTH, height: HEIGHT, 'aria-hidden': 'true'}, bars);
}
