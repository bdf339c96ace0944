// Building elements and formatting figures. Strings become text nodes, never markup.

const byId = id => document.getElementById(id);

/** Sets attributes; "onclick" and the like add listeners, and "style" takes an object. */
function configure(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replaces an element's content, leaving out what is null, undefined or false. */
function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) element.append(child);
  }
  return element;
}

const html = (tag, attributes, ...children) => configure(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  configure(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const span = (className, ...children) => html('span', {class: className}, children);
const link = (text, onclick) => html('button', {class: 'link', onclick}, text);
const heading = text => html('h3', {}, text);

/** A facet may hold anything where a list is expected. */
const listOf = value => (Array.isArray(value) ? value.filter(item => item != null) : []);
const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);

/** Named figures in a grid. One that is absent was not measured, and is left out. */
function facts(pairs) {
  return html('dl', {class: 'facts'}, pairs
    .filter(([, value]) => value != null && value !== '')
    .map(([name, value]) => html('div', {}, html('dt', {}, name), html('dd', {}, value))));
}

/** Shows a long list one page at a time, starting at the page that holds item `first`. */
function paged(container, items, size, render, first = 0) {
  const start = Math.floor(Math.max(first, 0) / size) * size;
  const end = Math.min(start + size, items.length);
  const turn = (text, to) => html('button', {
    disabled: to < 0 || to >= items.length,
    onclick: () => paged(container, items, size, render, to),
  }, text);
  return fill(container, items.slice(start, end).map(render), items.length > size &&
    html('div', {class: 'pager'}, `${number(start + 1)}–${number(end)} of ${number(items.length)}`,
      turn('Previous', start - size), turn('Next', end)));
}

/** A formatter that gives undefined for a figure that is absent. */
const measured = format => (value, ...rest) => (Number.isFinite(value) ? format(value, ...rest) : undefined);
const NUMBERS = new Intl.NumberFormat('en-US');
const number = measured(value => NUMBERS.format(value));
const count = measured((value, noun) => `${number(value)} ${noun}${value === 1 ? '' : 's'}`);
const moment = measured(time => new Date(time).toISOString().slice(0, 19).replace('T', ' '));

const bytes = measured(value => {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
  let unit = 0;
  for (; value >= 1023.95 && unit < units.length - 1; unit++) value /= 1024;
  return `${unit ? value.toFixed(1) : value} ${units[unit]}`;
});

const duration = measured(millis => {
  if (millis < 1000) return `${Math.round(millis)} ms`;
  if (millis < 59950) return `${(millis / 1000).toFixed(1)} s`;
  const seconds = Math.round(millis / 1000);
  const twoDigits = value => String(Math.floor(value) % 60).padStart(2, '0');
  return seconds < 3600
    ? `${Math.floor(seconds / 60)} min ${twoDigits(seconds)} s`
    : `${Math.floor(seconds / 3600)} h ${twoDigits(seconds / 60)} min`;
});
