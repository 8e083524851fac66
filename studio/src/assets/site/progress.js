// What the visitor has solved. It is kept by level id, so that it outlasts an edition.

import { recall, remember } from "../dom.js";
import { today } from "./calendar.js";

/** @typedef {{ stars: number, moves: number, hints: number, on: string }} Result the best, and the day of the first */

const KEY = "levelmill.progress";

/** @type {Record<string, Result | undefined>} */
let results = recall(KEY, {});

/** @param {{ id: string }} level */
export const resultOf = ({ id }) => results[id];

/** @param {{ id: string }} level */
export const starsOf = (level) => (resultOf(level) || { stars: 0 }).stars;

/**
 * @param {{ id: string }} level
 * @param {{ stars: number, moves: number, hints: number }} result
 */
export function record({ id }, { stars, moves, hints }) {
  // Another tab may have solved more.
  results = { ...results, ...recall(KEY, {}) };
  const old = results[id];
  if (old && (old.moves < moves || (old.moves === moves && old.hints <= hints))) return;
  results[id] = { stars, moves, hints, on: old ? old.on : today() };
  remember(KEY, results);
}
