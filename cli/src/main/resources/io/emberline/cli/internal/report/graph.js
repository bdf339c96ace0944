// Draws the lineage graph: all of it as the report command laid it out, or one node's neighbours.

const graphView = (() => {
  const MOST_NEIGHBOURS = 40;
  const laidOut = report.width > 0;
  const nearby = byId('nearby');
  const ruler = document.createElement('canvas').getContext('2d');
  const fontFamily = getComputedStyle(document.body).fontFamily;
  const whole = {
    width: report.width,
    height: report.height,
    boxes: nodes.map(node => ({node, x: node.x, y: node.y, width: node.width, height: node.height})),
    lines: edges.map(edge => ({edge, route: edge.route, x: edge.x, y: edge.y})),
  };
  let picture;
  let elements = [];
  let selected;

  /** Cuts the middle out of a name, or the beginning off a path. */
  function shortened(text, font, width, headShare) {
    ruler.font = `${font} ${fontFamily}`;
    const characters = [...text];
    let shown = text;
    for (let keep = Math.min(characters.length - 1, 48); keep > 1 && ruler.measureText(shown).width > width; keep--) {
      const head = Math.floor(keep * headShare);
      shown = `${characters.slice(0, head).join('')}…${characters.slice(head - keep).join('')}`;
    }
    return shown;
  }

  function drawNode({node, x, y, width, height}) {
    const isJob = node.kind === 'job';
    const choose = () => select(node, {move: false});
    return svg('g', {
      class: joined(' ', 'node', node.kind, node.status, node.findings > 0 && 'flagged'),
      transform: `translate(${x} ${y})`,
      tabindex: 0,
      role: 'button',
      onclick: choose,
      onkeydown: key => key.key === 'Enter' && choose(),
    },
    svg('title', {}, fullName(node)),
    svg('rect', {width, height, rx: isJob ? height / 2 : 5}),
    svg('text', {class: 'title', x: width / 2, y: node.subtitle ? 20 : 27},
      shortened(node.title, isJob ? '13px' : '600 13px', width - 16, 0.5)),
    svg('text', {class: 'subtitle', x: width / 2, y: 35}, shortened(node.subtitle, '11px', width - 16, 0)));
  }

  /** A path through the points, with its corners rounded. */
  function rounded(route) {
    let path = `M${route[0]} ${route[1]}`;
    for (let i = 2; i < route.length - 2; i += 2) {
      const [x, y] = route.slice(i);
      const towards = other => {
        const [dx, dy] = [route[other] - x, route[other + 1] - y];
        const share = Math.min(0.5, 8 / (Math.hypot(dx, dy) || 1));
        return `${x + dx * share} ${y + dy * share}`;
      };
      path += `L${towards(i - 2)}Q${x} ${y} ${towards(i + 2)}`;
    }
    return `${path}L${route.at(-2)} ${route.at(-1)}`;
  }

  const drawEdge = ({edge, route}) => svg('path', {class: edge.moved ? 'edge' : 'edge unmoved', d: rounded(route)});

  function drawLabel({edge, x, y}) {
    const height = edge.label.length * 14;
    return svg('g', {class: 'label', transform: `translate(${x} ${y - height / 2})`},
      svg('rect', {x: -edge.width / 2, width: edge.width, height}),
      edge.label.map((line, i) =>
        svg('text', {y: 11 + i * 14, class: /rows?$/.test(line) ? null : 'subtitle'}, line.replaceAll('>=', '≥'))));
  }

  /** The node in the middle, what feeds it on the left, and what it feeds on the right. */
  function neighbourhood(node) {
    const [COLUMN, GAP, ROW] = [230, 190, 62];
    const sides = [node.incoming, node.outgoing].map(side => side.slice(0, MOST_NEIGHBOURS));
    const rows = Math.max(1, ...sides.map(side => side.length));
    const box = (shown, column, row) =>
      ({node: shown, x: column * (COLUMN + GAP), y: row * ROW + 8, width: COLUMN, height: shown.height});
    const hub = box(node, 1, (rows - 1) / 2);
    const result = {width: 3 * COLUMN + 2 * GAP, height: rows * ROW, boxes: [hub], lines: []};
    sides.forEach((side, isOutgoing) => side.forEach((edge, i) => {
      const other = box(isOutgoing ? edge.to : edge.from, 2 * isOutgoing, i + (rows - side.length) / 2);
      const [from, to] = isOutgoing ? [hub, other] : [other, hub];
      const [left, right] = [from.x + COLUMN, to.x];
      const bend = isOutgoing ? left + 24 : right - 24;
      const middle = ({y, height}) => y + height / 2;
      result.boxes.push(other);
      result.lines.push({
        edge,
        route: [left, middle(from), bend, middle(from), bend, middle(to), right, middle(to)],
        x: isOutgoing ? (bend + right) / 2 : (left + bend) / 2,
        y: middle(other),
      });
    }));
    return result;
  }

  function draw(next) {
    if (next === picture) return;
    picture = next;
    elements = [
      ...picture.lines.map(line => [line.edge, drawEdge(line)]),
      ...picture.lines.filter(line => line.edge.label.length).map(line => [line.edge, drawLabel(line)]),
      ...picture.boxes.map(box => [box.node, drawNode(box)]),
    ];
    fill(byId('scene'), elements.map(([, element]) => element));
    viewport.setPicture(picture);
  }

  function hint(node) {
    if (picture === whole) return 'Click a dataset for its columns. Drag to move, Ctrl + scroll to zoom.';
    const neighbours = node.incoming.length + node.outgoing.length;
    return joined(' ', !laidOut && 'The graph is too large to draw whole.',
      picture.lines.length < neighbours && `${picture.lines.length} of ${number(neighbours)} neighbours are drawn.`,
      'Click a neighbour to go there.');
  }

  /** Where a reader would begin: a failure, else a finding, else the busiest node. */
  function startingPoint() {
    const degree = node => node.incoming.length + node.outgoing.length;
    return nodes.find(node => node.status === 'FAIL') ?? nodes.find(node => node.findings > 0) ??
      nodes.reduce((best, node) => (degree(node) > degree(best) ? node : best));
  }

  /** Lights a node's lineage and opens its panel; with no node, clears both. */
  function select(node, {move = true} = {}) {
    const panelWasOpen = !byId('inspector').hidden;
    const before = picture;
    const focus = node ?? selected ?? startingPoint();
    selected = node;
    inspect(node);
    draw(nearby.checked ? neighbourhood(focus) : whole);
    const lit = node && picture === whole ? lineageOf(node) : null;
    byId('scene').classList.toggle('tracing', lit !== null);
    for (const [item, element] of elements) {
      element.classList.toggle('lit', lit?.has(item) ?? false);
      element.classList.toggle('selected', item === node);
    }
    fill(byId('graph-hint'), hint(focus));
    if (move || picture !== before || !panelWasOpen) viewport.reveal(picture.boxes.find(box => box.node === focus));
  }

  function start() {
    if (!nodes.length) {
      fill(byId('lineage'), html('p', {class: 'empty'}, 'No run in this report names a dataset.'));
      return;
    }
    const wanted = laidOut ? report.height * 1.1 + 40 : Infinity;
    byId('graph-row').style.height = `${Math.max(260, Math.min(wanted, 620))}px`;
    nearby.checked = nearby.disabled = !laidOut;
    nearby.addEventListener('change', () => select(selected));
    select(undefined);
  }

  return {start, select};
})();
