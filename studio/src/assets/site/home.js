// The site's first page: what to play next, and the level picker or the archive of days.

import { element } from "../dom.js";
import { inWords, today } from "./calendar.js";
import { resultOf, starsOf } from "./progress.js";

/** @typedef {import("./site.js").Site} Site */
/** @typedef {import("./site.js").SiteLevel} SiteLevel */

/** With more levels than this, only the chapter in play starts open. */
const MOST_AT_ONCE = 240;
const HUES = 6;

/** @type {WeakMap<Element, () => void>} */
const painters = new WeakMap();
const observer = new IntersectionObserver(
  (entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
      observer.unobserve(target);
      (painters.get(target) || (() => {}))();
    }
  },
  { rootMargin: "400px" }
);

/**
 * A level's start, drawn once it comes near the screen.
 * @param {Site} site
 * @param {SiteLevel} level
 */
function picture({ rules }, level) {
  const frame = element("div", { class: "picture", "aria-hidden": "true" });
  painters.set(frame, () => {
    const game = rules.start(level, 0);
    frame.innerHTML = game.view.svg || "";
    game.close();
  });
  observer.observe(frame);
  return frame;
}

/**
 * @param {Site} site
 * @param {SiteLevel} level
 */
function stars({ tester }, level) {
  const earned = starsOf(level);
  if (tester) return element("span", { class: "done" }, earned ? "✓" : "");
  const each = [0, 1, 2].map((place) => element("i", { class: place < earned ? "lit" : "" }, "★"));
  return element("span", { class: "stars", role: "img", "aria-label": `${earned} of 3 stars` }, ...each);
}

/**
 * @param {Site} site
 * @param {SiteLevel} level
 */
function tile(site, level) {
  const label = level.date ? inWords(level.date, { weekday: "short", day: "numeric" }) : String(level.number);
  const attributes = { href: `#/play/${level.number}`, class: resultOf(level) ? "tile solved" : "tile" };
  return element("a", attributes, picture(site, level), element("p", {}, element("b", {}, label), stars(site, level)));
}

/**
 * @param {Site} site
 * @param {{ name: string, levels: SiteLevel[] }} group a chapter, or a month
 * @param {number} place
 * @param {boolean} isOpen
 */
function section(site, { name, levels }, place, isOpen) {
  const solved = levels.filter(resultOf).length;
  const bar = element("progress", { max: String(levels.length), value: String(solved) });
  const summary = element("summary", {}, element("h2", {}, element("bdi", {}, name)), bar, element("span", {}, `${solved} / ${levels.length}`));
  const tiles = element("div", { class: "tiles" });
  const details = element("details", { class: `chapter hue${place % HUES}` }, summary, tiles);
  const fill = () => tiles.childElementCount === 0 && levels.forEach((level) => tiles.append(tile(site, level)));
  details.addEventListener("toggle", fill);
  if (isOpen && details.toggleAttribute("open")) fill();
  return details;
}

/**
 * @param {Site} site
 * @param {SiteLevel | undefined} level
 * @param {string[]} words above the name, below it, and on the button
 * @param {Node[]} more
 */
function hero(site, level, [above, below, label], ...more) {
  const play = level ? [element("a", { id: "start", class: "button primary", href: `#/play/${level.number}` }, label)] : [];
  const title = element("h1", {}, element("bdi", {}, site.campaign.name));
  const buttons = element("div", { class: "row" }, ...play, ...more);
  const text = element("div", {}, element("p", { class: "eyebrow" }, above), title, element("p", { id: "standing" }, below), buttons);
  return element("header", { class: "hero" }, text, ...(level ? [picture(site, level)] : []));
}

/** @param {Site} site */
function campaignPage(site) {
  const { levels, campaign, tester } = site;
  const solved = levels.filter(resultOf).length;
  const after = levels.map((level) => Boolean(resultOf(level))).lastIndexOf(true) + 1;
  const next = levels[after] || levels.find((level) => !resultOf(level));
  const earned = levels.reduce((sum, level) => sum + starsOf(level), 0);
  const standing = `${solved} of ${levels.length} solved` + (tester ? "" : ` · ${earned} of ${3 * levels.length} stars`);
  const label = !next ? "Play again" : solved ? `Go on with level ${next.number}` : "Play";
  const isOpen = (/** @type {SiteLevel[]} */ own) => levels.length <= MOST_AT_ONCE || own.includes(next || levels[0]);
  const chapters = campaign.chapters.filter((chapter) => chapter.levels.length > 0);
  return [
    hero(site, next || levels[0], [next || solved === 0 ? `${levels.length} ${levels.length === 1 ? "puzzle" : "puzzles"}` : "All solved", standing, label]),
    ...chapters.map((chapter, place) => section(site, chapter, place, isOpen(chapter.levels))),
  ];
}

/** @param {Site} site */
function dailyPage(site) {
  const past = site.playable().reverse();
  const own = past.find((level) => level.date === today());
  const streak = site.streak();
  const run = streak ? `Your streak: ${streak} ${streak === 1 ? "day" : "days"}` : "Solve it today to start a streak";
  const coming = site.levels[past.length];
  const wait = coming && coming.date ? ` The next comes on ${inWords(coming.date, { day: "numeric", month: "long", year: "numeric" })}.` : "";
  const standing = !own ? `There is no puzzle today.${wait}` : resultOf(own) ? `Solved. ${run}. Come back tomorrow.` : run;
  const date = inWords(today(), { weekday: "long", day: "numeric", month: "long", year: "numeric" });
  const isSolved = own && resultOf(own);
  /** @type {Map<string, SiteLevel[]>} */
  const months = new Map();
  for (const level of past.filter((it) => it !== own)) {
    const month = (level.date || "").slice(0, 7);
    months.set(month, [...(months.get(month) || []), level]);
  }
  const archive = [...months].map(([month, levels]) => ({ name: inWords(`${month}-01`, { month: "long", year: "numeric" }), levels }));
  return [
    hero(site, own, [date, standing, isSolved ? "Play again" : "Play today's puzzle"], ...(own && isSolved ? site.shareButtons(own) : [])),
    ...archive.map((month, place) => section(site, month, place, place < 2)),
  ];
}

/** @param {Site} site */
export function homePage(site) {
  observer.disconnect();
  return site.campaign.daily ? dailyPage(site) : campaignPage(site);
}
