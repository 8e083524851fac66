// Which slots the sheet shows, and in what order.

/**
 * @typedef {{ name: string, family: string, track: string, units: string[] }} Chapter
 * @typedef {object} Slot
 * @property {number} number
 * @property {string} key
 * @property {number} chapter
 * @property {string | null} id
 * @property {string | null} title
 * @property {Record<string, number | undefined>} values its depth and metrics
 * @property {string[]} tags
 * @property {string} note
 * @typedef {{ chapters: Chapter[], meanings: Record<string, string>, slots: Slot[] }} Sheet
 * @typedef {Record<"search" | "chapter" | "sort" | "order" | "metric" | "min" | "max", string>} Query
 */

/** @type {Record<string, (a: number, b: number) => boolean>} */
const COMPARISONS = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  "=": (a, b) => a === b,
  ">=": (a, b) => a >= b,
  ">": (a, b) => a > b,
};

/**
 * @param {Slot} slot
 * @param {string} name
 */
export const valueOf = (slot, name) => (name === "number" ? slot.number : slot.values[name]);

/**
 * @param {string} name
 * @param {string} sign
 * @param {string} bound
 */
const comparison = (name, sign, bound) => (/** @type {Slot} */ slot) => {
  const value = valueOf(slot, name);
  return typeof value === "number" && COMPARISONS[sign](value, Number(bound));
};

/**
 * @param {string} word
 * @param {Chapter[]} chapters
 * @returns {(slot: Slot) => boolean}
 */
function testOf(word, chapters) {
  const compared = /^(\w+)(<=|>=|<|>|=)([\d.]+)$/.exec(word);
  if (compared) return comparison(compared[1], compared[2], compared[3]);
  // A short number is a level's, and no part of an id or a name.
  if (/^\d{1,3}$/.test(word)) return (slot) => slot.number === Number(word);
  return ({ number, id, key, title, note, tags, chapter }) => {
    const { name, family, track } = chapters[chapter];
    const texts = [title || "", note, name, family, track];
    const isNamed = String(number) === word || [id || "", key, ...tags].some((it) => it.startsWith(word));
    return isNamed || texts.some((text) => text.toLowerCase().includes(word));
  };
}

/**
 * The slots that pass every test. Those that lack the value that is sorted by come last.
 * @param {Sheet} sheet
 * @param {Query} query
 */
export function select({ slots, chapters }, { search, chapter, sort, order, metric, min, max }) {
  const words = search.toLowerCase().replace(/\s*([<>=]+)\s*/g, "$1").split(/\s+/).filter(Boolean);
  const tests = words.map((word) => testOf(word, chapters));
  if (chapter) tests.push((slot) => slot.chapter === Number(chapter));
  if (min) tests.push(comparison(metric, ">=", min));
  if (max) tests.push(comparison(metric, "<=", max));
  const rank = (/** @type {Slot} */ slot) => {
    const value = valueOf(slot, sort);
    return value === undefined ? Number.MAX_VALUE : order ? -value : value;
  };
  return slots.filter((slot) => tests.every((test) => test(slot))).sort((a, b) => rank(a) - rank(b));
}
