// What lies upstream and downstream of a dataset or a column, as two indented lists.

import {address} from '#page/base/address.js';
import {div, html, span} from '#page/base/dom.js';
import {joined} from '#page/base/format.js';
import {grouped} from '#page/base/lists.js';
import {inParts, link, note} from '#page/base/widgets.js';
import {datasets, report} from '#page/data/model.js';
import {outline, reach} from '#page/data/reach.js';
import {datasetLink} from '#page/views/mentions.js';

/** @import {Content} from '#page/base/dom.js' */
/** @import {Branch} from '#page/data/reach.js' */
/** @import {ColumnFlow} from '#page/data/types.js' */

const MOST_INDENTS = 10;

/** @param {number} dataset @param {string | undefined} column */
const keyOf = (dataset, column) => (column === undefined ? `${dataset}` : `${dataset}.${column}`);
/** @param {ColumnFlow} flow */
const sourceOf = (flow) => keyOf(flow.from, flow.fromColumn);
/** @param {ColumnFlow} flow */
const targetOf = (flow) => keyOf(flow.to, flow.toColumn);

const betweenTwo = report.flows.filter((flow) => flow.from !== flow.to);
const flowsInto = grouped(betweenTwo, (flow) => flow.to);
const flowsOutOf = grouped(betweenTwo, (flow) => flow.from);
// A MERGE keeps the old values of a column, which tells nothing of where they came from.
const betweenTwoColumns = report.columnFlows.filter((flow) => sourceOf(flow) !== targetOf(flow));
const columnFlowsInto = grouped(betweenTwoColumns, targetOf);
const columnFlowsOutOf = grouped(betweenTwoColumns, sourceOf);

/**
 * @template Edge
 * @param {'Upstream' | 'Downstream'} side
 * @param {Branch<Edge>[]} tree
 * @param {(edge: Edge) => Content} render
 * @param {string} ifEmpty
 * @param {string} [title]
 */
function treeList(side, tree, render, ifEmpty, title = side) {
  const list = html('ul', {class: 'tree'});
  const more = inParts(list, outline(tree), 25, ({edge, depth, repeat}) =>
    html(
      'li',
      {'aria-level': depth + 1, style: {marginLeft: `${Math.min(depth, MOST_INDENTS) * 0.9}rem`}},
      html('span', {class: 'arrow', 'aria-hidden': 'true'}, side === 'Upstream' ? '←' : '→'),
      div('', render(edge), repeat && span('remark', 'followed elsewhere in this list')),
    ),
  );
  return div(side.toLowerCase(), html('h3', {}, title), tree.length ? [list, more] : note(ifEmpty));
}

/** @param {number} dataset */
export function datasetRelatives(dataset) {
  const upstream = reach(
    dataset,
    (to) => flowsInto.get(to),
    (flow) => flow.from,
  );
  const downstream = reach(
    dataset,
    (from) => flowsOutOf.get(from),
    (flow) => flow.to,
  );
  return div(
    'halves',
    treeList(
      'Upstream',
      upstream.tree,
      (flow) => datasetLink(flow.from),
      'No run makes it from another dataset.',
    ),
    treeList(
      'Downstream',
      downstream.tree,
      (flow) => datasetLink(flow.to),
      'No run makes another dataset from it.',
    ),
  );
}

/** @param {number} dataset @param {string | undefined} column @param {string} how */
function columnMention(dataset, column, how) {
  const {title, location} = datasets[dataset];
  const name =
    column === undefined
      ? ['the rows of ', datasetLink(dataset)]
      : link(address({dataset: location, column}), `${title}.`, html('b', {}, column));
  return [name, span('remark', joined(' · ', how, location))];
}

/** @param {ColumnFlow} flow */
const sourceMention = (flow) => columnMention(flow.from, flow.fromColumn, flow.how);

/** @param {number} dataset @param {string} column */
export function columnRelatives(dataset, column) {
  const start = keyOf(dataset, column);
  const upstream = reach(start, (key) => columnFlowsInto.get(key), sourceOf);
  const downstream = reach(start, (key) => columnFlowsOutOf.get(key), targetOf);
  return div(
    'halves',
    treeList('Upstream', upstream.tree, sourceMention, 'The events name no source for it.', 'Comes from'),
    treeList(
      'Downstream',
      downstream.tree,
      (flow) => columnMention(flow.to, flow.toColumn, flow.how),
      'The events name no use of it.',
      'Goes into',
    ),
  );
}

/** The columns that filter, join, group or sort its rows. @param {number} dataset */
export function rowShapers(dataset) {
  const tree = (columnFlowsInto.get(keyOf(dataset, undefined)) ?? []).map((edge) => ({
    edge,
    repeat: false,
    branches: [],
  }));
  return tree.length > 0 && treeList('Upstream', tree, sourceMention, '', 'Its rows are shaped by');
}
