// The lineage graph. Pointing at a box, or giving it the focus, lights what is upstream and downstream of it.

import {div, fill, html, svg} from '#page/base/dom.js';
import {count} from '#page/base/format.js';
import {grouped, matcher, outline} from '#page/base/lists.js';
import {link, masthead, note, searchBox} from '#page/base/widgets.js';
import {datasetAt, datasets, namesOf, report} from '#page/data/model.js';
import {arrowhead, drawArrow, drawBox} from '#page/graph/drawing.js';
import {viewport} from '#page/graph/viewport.js';
import {missingView} from '#page/views/missing.js';

/** @import {Arrow, Picture} from '#page/data/types.js' */

/** A box, and those to which these arrows lead from it. @param {number} box @param {Arrow[]} arrows */
function along(box, arrows) {
  const outOf = grouped(arrows, (arrow) => arrow.from);
  return new Set([box, ...outline(box, (from) => outOf.get(from) ?? []).map(({step}) => step.to)]);
}

/** @param {Picture} picture */
function drawScene({width, height, boxes, arrows}) {
  const boxElements = boxes.map(drawBox);
  const arrowElements = arrows.map(drawArrow);
  const readingOrder = [...boxes.keys()].sort((a, b) => boxes[a].x - boxes[b].x || boxes[a].y - boxes[b].y);
  const scene = html(
    'div',
    {class: 'scene', style: {width: `${width}px`, height: `${height}px`}},
    svg('svg', {width, height, 'aria-hidden': 'true'}, arrowhead(), arrowElements),
    readingOrder.map((box) => boxElements[box]),
  );
  const turned = arrows.map((arrow) => ({...arrow, from: arrow.to, to: arrow.from}));
  /** @param {number} box -1 for none */
  const trace = (box) => {
    const [upstream, downstream] = [along(box, turned), along(box, arrows)];
    scene.classList.toggle('tracing', box >= 0);
    for (const [i, element] of boxElements.entries()) {
      element.classList.toggle('lit', upstream.has(i) || downstream.has(i));
      element.classList.toggle('chosen', i === box);
    }
    for (const [i, {from, to}] of arrows.entries()) {
      arrowElements[i].classList.toggle('lit', upstream.has(to) || downstream.has(from));
    }
  };
  return {scene, boxElements, trace};
}

/** @param {Picture} picture @param {number} asked the box to begin at, or -1 */
function graphCard(picture, asked) {
  const {scene, boxElements, trace} = drawScene(picture);
  const view = viewport(scene, picture);
  let chosen = asked;
  const choose = (/** @type {number} */ box) => {
    chosen = box;
    trace(box);
  };
  for (const [box, element] of boxElements.entries()) {
    element.addEventListener('focus', () => {
      choose(box);
      if (element.matches(':focus-visible')) element.scrollIntoView({block: 'nearest', inline: 'nearest'});
    });
    element.addEventListener('pointerenter', () => trace(box));
    element.addEventListener('pointerleave', () => trace(chosen));
  }
  view.frame.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') choose(-1);
    if (event.key === ' ' && event.target instanceof HTMLAnchorElement) {
      event.preventDefault();
      event.target.click();
    }
  });

  const tally = html('span', {class: 'quiet', role: 'status'});
  const search = searchBox('Find a box', '', (query) => {
    const matches = matcher(query);
    const found = [...picture.boxes.entries()]
      .filter(
        ([, {title, dataset}]) =>
          query.trim() && matches(dataset === undefined ? title.toLowerCase() : namesOf(datasets[dataset])),
      )
      .sort(([, a], [, b]) => a.title.length - b.title.length);
    fill(tally, query.trim() && `${found.length} found`);
    choose(found[0]?.[0] ?? -1);
    if (chosen >= 0) view.centre(boxElements[chosen]);
  });
  search.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    boxElements[chosen]?.focus();
  });
  const zoom = (/** @type {string} */ label, /** @type {string} */ sign, /** @type {number} */ factor) =>
    html('button', {type: 'button', 'aria-label': label, onclick: () => view.zoomBy(factor)}, sign);

  const opening = new ResizeObserver(() => {
    opening.disconnect();
    view.fitIfReadable();
    trace(chosen);
    const first =
      boxElements[asked] ??
      scene.querySelector('.bad') ??
      scene.querySelector('.warn') ??
      scene.querySelector('a');
    view.centre(first);
  });
  opening.observe(view.frame);
  return div(
    'card graph',
    div('controls', search, tally, zoom('Zoom out', '−', 1 / 1.2), zoom('Zoom in', '+', 1.2)),
    view.frame,
  );
}

/** @param {URLSearchParams} place */
export function lineageView(place) {
  const {picture} = report;
  const asked = place.get('lineage');
  if (!datasets.length) return masthead('', 'Lineage', note('No run in this report names a dataset.'));
  if (!picture) {
    const advice = [
      'The graph is too large to draw whole. Each of the ',
      link('#datasets', count(datasets.length, 'dataset')),
    ];
    return masthead('', 'Lineage', note(advice, ' lists what is upstream and downstream of it.'));
  }
  const dataset = datasetAt(asked);
  if (asked && dataset < 0) return missingView('dataset', asked);
  return [
    masthead(
      '',
      'Lineage',
      note(
        'A box shows what its latest run wrote, or read. Point at one to light its lineage, and open it for its history and columns.',
      ),
    ),
    graphCard(
      picture,
      picture.boxes.findIndex((box) => box.dataset === dataset),
    ),
  ];
}
