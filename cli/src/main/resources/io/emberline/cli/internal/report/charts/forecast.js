// How long a run would take on fewer or more slots.

import {html} from '#page/base/dom.js';
import {change, count, duration, number} from '#page/base/format.js';
import {listOf} from '#page/base/lists.js';
import {dotted, note} from '#page/base/widgets.js';
import {axis, colour, FROM_ZERO, plot, UNITS, valueAxis} from '#page/charts/plot.js';

/** @import {Forecast} from '#page/data/types.js' */

/** @param {Forecast & {slots?: number}} facet */
export function forecastChart({forecast, floorMillis, slots}) {
  const points = listOf(forecast)
    .filter((point) => point.slots > 0 && Number.isFinite(point.millis))
    .sort((a, b) => a.slots - b.slots);
  if (points.length < 2) return undefined;
  const actual = points.find((point) => point.slots === slots);
  const doubled = points.findIndex((point) => point.slots === 2 * (slots ?? 0));
  const chart = plot({
    title: 'Forecast: duration by slots',
    first: doubled < 0 ? points.length - 1 : doubled,
    data: [
      points.map((point) => Math.log2(point.slots)),
      points.map(() => floorMillis ?? null),
      points.map((point) => point.millis),
    ],
    options: {
      height: 190,
      scales: {x: {time: false, range: (_chart, min, max) => [min - 0.3, max + 0.3]}, y: FROM_ZERO},
      axes: [
        axis({
          size: 44,
          grid: {show: false},
          splits: (self) => [...self.data[0]],
          values: () => points.map((point) => `${number(point.slots)}${point === actual ? '\nas run' : ''}`),
        }),
        valueAxis(UNITS.Duration),
      ],
      series: [
        {},
        {stroke: colour('quiet'), dash: [5, 5], points: {show: false}},
        {stroke: colour('series'), width: 2, points: {show: true, size: 7, fill: colour('series')}},
      ],
    },
    describe: (i) =>
      dotted(
        `On ${count(points[i].slots, 'slot')}`,
        html('b', {}, `about ${duration(points[i].millis)}`),
        change(actual?.millis, points[i].millis),
      ),
  });
  const floor = duration(floorMillis);
  return [
    chart,
    note('An estimate.', floor && ` No number of slots brings it under ${floor}, the dashed line.`),
  ];
}
