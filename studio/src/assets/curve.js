// One bar for each slot, in the order in which a player meets them, whatever their tracks.

import { byId, element } from "./dom.js";

/** @typedef {import("./query.js").Slot} Slot */

/** Past this many, a bar stands for a stretch of slots and shows the highest. */
const MOST_BARS = 400;
const HUES = 6;

/** @param {import("./query.js").Sheet} sheet */
export function hues({ chapters }) {
  const tracks = [...new Set(chapters.map((chapter) => chapter.track))];
  // With one track, its chapters are what there is to tell apart.
  const names = tracks.length > 1 ? tracks : chapters.map((chapter) => chapter.name);
  const of = chapters.map((chapter, at) => `hue${(tracks.length > 1 ? tracks.indexOf(chapter.track) : at) % HUES}`);
  return { names, of };
}

/**
 * @param {import("./query.js").Sheet} sheet
 * @param {string} metric
 * @param {Set<Slot>} shown the others are pale
 */
export function drawCurve(sheet, metric, shown) {
  const { slots, chapters } = sheet;
  const { names, of } = hues(sheet);
  const value = (/** @type {Slot} */ slot) => slot.values[metric] || 0;
  const top = slots.reduce((most, slot) => Math.max(most, value(slot)), 1);
  const width = Math.ceil(slots.length / MOST_BARS);
  const bars = element("div", { class: slots.length > 80 ? "bars dense" : "bars" });
  for (let at = 0; at < slots.length; at += width) {
    const stretch = slots.slice(at, at + width);
    const slot = stretch.reduce((best, next) => (value(next) > value(best) ? next : best));
    const amount = slot.values[metric] === undefined ? "none" : value(slot).toLocaleString("en");
    const title = [`Level ${slot.number}`, chapters[slot.chapter].name, `${metric} ${amount}`, ...slot.tags].join(" · ");
    const classes = [of[slot.chapter], ...slot.tags, stretch.some((it) => shown.has(it)) ? "" : "out"].join(" ");
    const bar = element("i", { style: `height:${(100 * value(slot)) / top}%` });
    bars.append(element("a", { href: `/slot/${slot.number}`, title, class: classes, tabindex: "-1" }, bar));
  }
  const axis = element("div", { class: "axis" }, element("span", {}, top.toLocaleString("en")), element("span", {}, "0"));
  byId("curve").replaceChildren(axis, bars);
  const keys = names.slice(0, 4 * HUES).map((name, at) => element("li", { class: `hue${at % HUES}` }, element("bdi", {}, name)));
  if (slots.some((slot) => slot.tags.includes("breather"))) keys.push(element("li", { class: "breather" }, "breather"));
  byId("legend").replaceChildren(...keys);
}
