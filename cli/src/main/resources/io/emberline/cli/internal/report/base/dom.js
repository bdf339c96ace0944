// Building elements. Strings become text nodes, never markup.

/** @typedef {Node | string | false | null | undefined | Content[]} Content */
/** @typedef {string | number | boolean | undefined} Value */
/** @typedef {Record<string, Value | Record<string, string> | ((event: never) => unknown)>} Attributes */

/**
 * Replaces an element's content, leaving out what is null, undefined or false.
 * @template {Element} E
 * @param {E} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren();
  append(element, content);
  return element;
}

/** @param {Element} element @param {Content} content */
export function append(element, content) {
  if (Array.isArray(content)) {
    for (const part of content) append(element, part);
  } else if (content !== false && content != null) {
    element.append(content);
  }
}

/**
 * "onclick" and the like add listeners, and "style" takes an object.
 * @template {HTMLElement | SVGElement} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function configure(element, attributes, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name.slice('on'.length), /** @type {EventListener} */ (value));
    } else if (typeof value === 'object') {
      Object.assign(element.style, value);
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, String(value));
    }
  }
  return fill(element, content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export const html = (tag, attributes, ...content) =>
  configure(document.createElement(tag), attributes, content);

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
export const svg = (tag, attributes, ...content) =>
  configure(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, content);

/** @param {string} classes @param {Content[]} content */
export const span = (classes, ...content) => html('span', {class: classes || undefined}, content);

/** @param {string} classes @param {Content[]} content */
export const div = (classes, ...content) => html('div', {class: classes || undefined}, content);

/** @param {string} selector of an element that the page's markup always has */
export const fixture = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {number} share between 0 and 1 */
export const cssPercent = (share) => `${100 * Math.max(0, Math.min(1, share || 0))}%`;
