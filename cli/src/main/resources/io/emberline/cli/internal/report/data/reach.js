// Walking lineage, which may have cycles: a MERGE reads the table that it writes.

/**
 * Everything that can be reached from a start, as a tree in which each is as near to the root as it can be.
 * An edge to something that the tree already has is a leaf, marked as a repeat.
 * @template Edge
 * @typedef {{edge: Edge, repeat: boolean, branches: Branch<Edge>[]}} Branch
 */

/**
 * @template Key, Edge
 * @param {Key} start
 * @param {(from: Key) => Edge[] | undefined} edgesOf
 * @param {(edge: Edge) => Key} endOf
 */
export function reach(start, edgesOf, endOf) {
  /** @type {Branch<Edge>[]} */
  const tree = [];
  const reached = new Map([[start, tree]]);
  // A Map's iterator also visits what is added on the way, so this goes breadth first.
  for (const [key, branches] of reached) {
    for (const edge of edgesOf(key) ?? []) {
      const branch = {edge, repeat: reached.has(endOf(edge)), branches: []};
      branches.push(branch);
      if (!branch.repeat) reached.set(endOf(edge), branch.branches);
    }
  }
  return {tree, keys: new Set(reached.keys())};
}

/**
 * A tree as rows with their depth, each followed by its branches.
 * @template Edge
 * @param {Branch<Edge>[]} tree
 */
export function outline(tree) {
  const rows = [];
  const pending = tree.map((branch) => ({...branch, depth: 0})).reverse();
  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);
    for (const branch of row.branches.toReversed()) pending.push({...branch, depth: row.depth + 1});
  }
  return rows;
}
