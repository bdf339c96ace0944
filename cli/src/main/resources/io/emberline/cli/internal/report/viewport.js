// Panning and zooming the graph, and the small map of where the view is.

const viewport = (() => {
  const READABLE = 0.8;
  const TOO_FAR_FOR_TEXT = 0.35;
  const MARGIN = 12;
  const graph = byId('graph');
  const minimap = byId('minimap');
  const mapWindow = svg('rect', {class: 'window'});
  let size = {width: 1, height: 1};
  let centre = {x: 0, y: 0};
  let scale = 1;

  const fitScale = () => Math.min(1.1,
    (graph.clientWidth - 2 * MARGIN) / size.width, (graph.clientHeight - 2 * MARGIN) / size.height);

  /** Keeps the view on the graph, and centres the graph where it is smaller than the view. */
  function confine(position, view, extent) {
    const reach = view / 2 - MARGIN / scale;
    return extent <= 2 * reach ? extent / 2 : Math.min(Math.max(position, reach), extent - reach);
  }

  function moveTo(x, y, newScale = scale) {
    scale = Math.max(Math.min(newScale, 2), Math.min(fitScale(), 1), 0.001);
    const width = graph.clientWidth / scale;
    const height = graph.clientHeight / scale;
    centre = {x: confine(x, width, size.width), y: confine(y, height, size.height)};
    const left = centre.x - width / 2;
    const top = centre.y - height / 2;
    byId('scene').setAttribute('transform', `scale(${scale}) translate(${-left} ${-top})`);
    graph.classList.toggle('far', scale < TOO_FAR_FOR_TEXT);
    configure(mapWindow, {x: left, y: top, width, height}, []);
    minimap.toggleAttribute('hidden', scale <= fitScale() * 1.01);
  }

  const zoom = factor => moveTo(centre.x, centre.y, scale * factor);
  const fit = () => moveTo(0, 0, fitScale());

  /** Shows the whole graph if its text is readable then, else the part around the box. */
  function reveal(box) {
    if (fitScale() >= READABLE * 0.85 || !box) fit();
    else moveTo(box.x + box.width / 2, box.y + box.height / 2, Math.max(scale, READABLE));
  }

  function setPicture(picture) {
    size = picture;
    scale = READABLE;
    const shrink = Math.min(200 / size.width, 150 / size.height);
    configure(minimap, {
      viewBox: `0 0 ${size.width} ${size.height}`,
      preserveAspectRatio: 'none',
      width: Math.max(size.width * shrink, 40),
      height: Math.max(size.height * shrink, 40),
    }, [picture.boxes.map(({node, x, y, width, height}) =>
      svg('rect', {x, y, width, height, class: joined(' ', node.kind, node.status)})), mapWindow]);
  }

  graph.addEventListener('pointerdown', down => {
    const start = centre;
    const dragging = new AbortController();
    const options = {signal: dragging.signal};
    addEventListener('pointermove', move => moveTo(
      start.x - (move.clientX - down.clientX) / scale, start.y - (move.clientY - down.clientY) / scale), options);
    for (const end of ['pointerup', 'pointercancel']) addEventListener(end, () => dragging.abort(), options);
  });

  // A bare wheel scrolls the page, as the reader expects.
  graph.addEventListener('wheel', wheel => {
    if (!wheel.ctrlKey && !wheel.metaKey) return;
    wheel.preventDefault();
    const frame = graph.getBoundingClientRect();
    const dx = wheel.clientX - frame.left - frame.width / 2;
    const dy = wheel.clientY - frame.top - frame.height / 2;
    const next = Math.min(2, scale * Math.exp(-Math.max(-40, Math.min(40, wheel.deltaY)) / 150));
    moveTo(centre.x + dx / scale - dx / next, centre.y + dy / scale - dy / next, next);
  }, {passive: false});

  function followPointer(pointer) {
    if (!pointer.buttons) return;
    const frame = minimap.getBoundingClientRect();
    moveTo((pointer.clientX - frame.left) / frame.width * size.width,
      (pointer.clientY - frame.top) / frame.height * size.height);
  }
  minimap.addEventListener('pointerdown', followPointer);
  minimap.addEventListener('pointermove', followPointer);
  addEventListener('resize', () => zoom(1));
  byId('zoom-in').addEventListener('click', () => zoom(1.4));
  byId('zoom-out').addEventListener('click', () => zoom(1 / 1.4));
  byId('zoom-fit').addEventListener('click', fit);

  return {setPicture, reveal};
})();
