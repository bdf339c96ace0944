// All that a view shows is named in the page's address, so that it can be passed on and Back works.

/** @typedef {Record<string, string | number | undefined>} Place */

/** Such as "#run=42&stage=3". A key whose value is '' stands alone. @param {Place} place */
export function address(place) {
  const escaped = (/** @type {string} */ value) =>
    new URLSearchParams({v: value})
      .toString()
      .slice('v='.length)
      .replaceAll('%2F', '/')
      .replaceAll('%3A', ':');
  const parts = Object.entries(place)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => (value === '' ? key : `${key}=${escaped(String(value))}`));
  return `#${parts.join('&')}`;
}

export const here = () => new URLSearchParams(location.hash.slice(1));

/** Records a change within a view, such as a filter, without a new step for Back. @param {Place} changes */
export function amendAddress(changes) {
  history.replaceState(history.state, '', address({...Object.fromEntries(here()), ...changes}));
}
