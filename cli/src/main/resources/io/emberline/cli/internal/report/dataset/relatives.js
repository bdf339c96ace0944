// What lies upstream and downstream of a dataset or a column, as two indented lists.

import {address} from '#page/base/address.js';
import {div, html, span} from '#page/base/dom.js';
import {joined} from '#page/base/format.js';
import {outline} from '#page/base/lists.js';
import {inParts, link, note} from '#page/base/widgets.js';
import {datasets} from '#page/data/model.js';
import {datasetLink} from '#page/views/mentions.js';

/** @import {Content} from '#page/base/dom.js' */
/** @import {Spot, Step} from '#page/data/types.js' */
/** @typedef {'upstream' | 'downstream'} Side */

const MOST_INDENTS = 10;

/**
 * @param {Side} side
 * @param {string} title
 * @param {{step: Step, depth: number, repeat: boolean}[]} rows
 * @param {(step: Step) => Content} render
 * @param {string} [ifEmpty]
 */
function treeList(side, title, rows, render, ifEmpty) {
  const list = html('ul', {class: 'tree'});
  const more = inParts(list, rows, 25, ({step, depth, repeat}) =>
    html(
      'li',
      {'aria-level': depth + 1, style: {marginLeft: `${Math.min(depth, MOST_INDENTS) * 0.9}rem`}},
      html('span', {class: 'arrow', 'aria-hidden': 'true'}, side === 'upstream' ? '←' : '→'),
      div('', render(step), repeat && span('remark', 'followed elsewhere in this list')),
    ),
  );
  return div(side, html('h3', {}, title), rows.length ? [list, more] : note(ifEmpty));
}

/** @param {Spot[]} spots @param {number} dataset */
export function datasetRelatives(spots, dataset) {
  const half = (/** @type {Side} */ side, /** @type {string} */ title, /** @type {string} */ ifEmpty) => {
    const rows = outline(dataset, (from) => spots[from][side]);
    return treeList(side, title, rows, ({to}) => datasetLink(to), ifEmpty);
  };
  return div(
    'halves',
    half('upstream', 'Upstream', 'No run makes it from another dataset.'),
    half('downstream', 'Downstream', 'No run makes another dataset from it.'),
  );
}

/** @param {Spot[]} spots @param {Step} step */
function columnMention(spots, {to, how}) {
  const {dataset, column} = spots[to];
  const {title, location} = datasets[dataset];
  const name =
    column === undefined
      ? ['the rows of ', datasetLink(dataset)]
      : link(address({dataset: location, column}), `${title}.`, html('b', {}, column));
  return [name, span('remark', joined(' · ', how, location))];
}

/** @param {Spot[]} spots @param {number} dataset @param {string} column */
export function columnRelatives(spots, dataset, column) {
  const start = spots.findIndex((spot) => spot.dataset === dataset && spot.column === column);
  const half = (/** @type {Side} */ side, /** @type {string} */ title, /** @type {string} */ ifEmpty) => {
    const rows = start < 0 ? [] : outline(start, (from) => spots[from][side]);
    return treeList(side, title, rows, (step) => columnMention(spots, step), ifEmpty);
  };
  return div(
    'halves',
    half('upstream', 'Comes from', 'The events name no source for it.'),
    half('downstream', 'Goes into', 'The events name no use of it.'),
  );
}

/** The columns that filter, join, group or sort its rows. @param {Spot[]} spots @param {number} dataset */
export function rowShapers(spots, dataset) {
  const rows = (spots[dataset].shapedBy ?? []).map((step) => ({step, depth: 0, repeat: false}));
  return (
    rows.length > 0 &&
    treeList('upstream', 'Its rows are shaped by', rows, (step) => columnMention(spots, step))
  );
}
