// Figures and times as text. A figure that was not measured gives undefined, never 0.

const NUMBERS = new Intl.NumberFormat('en-US', {maximumFractionDigits: 0});
const SHORT_NUMBERS = new Intl.NumberFormat('en-US', {notation: 'compact', maximumSignificantDigits: 3});
const WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];
const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
export const DAY_MILLIS = 86_400_000;

/** @typedef {(value: number | undefined) => string | undefined} Format */

/** @param {(value: number) => string} format @returns {Format} */
const measured = (format) => (value) =>
  value !== undefined && Number.isFinite(value) ? format(value) : undefined;

export const number = measured(NUMBERS.format);
export const shortNumber = measured(SHORT_NUMBERS.format);
export const percent = measured((share) => `${Math.round(100 * share)}%`);

/** @param {number | undefined} value @param {string} noun */
export const count = (value, noun) => number(value)?.concat(` ${noun}`, value === 1 ? '' : 's');

export const bytes = measured((value) => {
  let unit = 0;
  while (value / 1024 ** unit >= 1023.95 && unit < BYTE_UNITS.length - 1) unit++;
  return `${(value / 1024 ** unit).toFixed(unit ? 1 : 0)} ${BYTE_UNITS[unit]}`;
});

export const duration = measured((millis) => {
  if (millis < 999.5) return `${Math.round(millis)} ms`;
  if (millis < 59_950) return `${(millis / 1000).toFixed(1)} s`;
  const seconds = Math.round(millis / 1000);
  const twoDigits = (/** @type {number} */ value) => String(Math.floor(value) % 60).padStart(2, '0');
  return seconds < 3600
    ? `${Math.floor(seconds / 60)} min ${twoDigits(seconds)} s`
    : `${Math.floor(seconds / 3600)} h ${twoDigits(seconds / 60)} min`;
});

/** For an axis: "2 min", and not "2 min 00 s". @param {string | undefined} text */
export const withoutZeros = (text) => text?.replace(/\.0(?= )| 00 \w+$/, '').replace(/^0 \w+$/, '0') ?? '';

/** @param {number} time */
export const date = (time) => new Date(time).toISOString().slice(0, 10);
/** @param {number} time */
export const clock = (time) => new Date(time).toISOString().slice(11, 19);
/** @param {number} time */
export const weekday = (time) => WEEKDAYS[new Date(time).getUTCDay()];
/** @param {number} time */
export const moment = (time) => `${weekday(time)} ${date(time)} ${clock(time).slice(0, 5)}`;

/** How a figure moved, such as "+12%" or "×15". @param {number | undefined} from @param {number | undefined} to */
export function change(from, to) {
  if (!from || to === undefined || from === to) return undefined;
  const ratio = to / from;
  if (ratio >= 3) return `×${ratio < 10 ? ratio.toFixed(1) : number(ratio)}`;
  return `${ratio > 1 ? '+' : '−'}${percent(Math.abs(ratio - 1))}`;
}

/** @param {string} separator @param {(string | false | undefined)[]} parts */
export const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);

/** "FEW_TASKS" becomes "few tasks". @param {unknown} constant */
export const inWords = (constant) =>
  String(constant ?? '')
    .toLowerCase()
    .replaceAll('_', ' ');
