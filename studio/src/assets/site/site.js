// The exported site: it loads the rules and the levels, and shows the page that the address names.

import { byId, causeOf, element } from "../dom.js";
import { Player } from "../player.js";
import { inWords, streakOf, today } from "./calendar.js";
import { engineFor } from "./engine.js";
import { homePage } from "./home.js";
import { record, resultOf } from "./progress.js";
import { levelsOf, load } from "./rules.js";
import { Tester } from "./tester.js";

/**
 * @typedef {import("./rules.js").Level & { date?: string }} SiteLevel
 * @typedef {{ name: string, max_states?: number, levels: SiteLevel[] }} SiteChapter
 * @typedef {{ format: number, name: string, edition: string, daily: boolean, playtest: boolean, chapters: SiteChapter[] }} SiteCampaign
 */

/** How often a page that is left open looks at the date. */
const CALENDAR_MS = 30000;

export class Site {
  /**
   * @param {import("./rules.js").Rules} rules
   * @param {SiteCampaign} campaign
   */
  constructor(rules, campaign) {
    this.rules = rules;
    this.campaign = campaign;
    this.levels = levelsOf(campaign).sort((a, b) => (a.date || "").localeCompare(b.date || ""));
    this.tester = campaign.playtest || new URLSearchParams(location.search).has("playtest") ? new Tester(campaign) : null;
    /** How far down the first page was when it was left. */
    this.scrolled = 0;
    /** Ends what the present page has begun. */
    this.leave = () => {};
  }

  /** A day's level is on show from that day on. */
  playable() {
    const now = today();
    return this.levels.filter(({ date }) => !date || date <= now);
  }

  streak() {
    const days = this.playable().map((level) => ({ date: level.date || "", solvedOn: (resultOf(level) || { on: undefined }).on }));
    return streakOf(days.reverse());
  }

  /** @param {SiteLevel} level one that is solved */
  resultLine(level) {
    const { stars = 0, moves = 0, hints = 0 } = resultOf(level) || {};
    const game = this.rules.start(level, 0);
    game.close();
    const [help, streak] = [hints ? `${hints} ${hints === 1 ? "hint" : "hints"}` : "", level.date === today() ? this.streak() : 0];
    const parts = [`${moves} ${game.intro.units[Number(moves !== 1)]}`, help, streak > 1 ? `${streak} days in a row` : ""];
    const result = "★".repeat(stars) + "☆".repeat(3 - stars);
    return `${this.campaign.name} ${level.date || `#${level.number}`} ${result} ${parts.filter(Boolean).join(", ")}`;
  }

  /** @param {SiteLevel} level one that is solved */
  shareButtons(level) {
    if (this.tester) return [];
    const text = `${this.resultLine(level)}\n${location.origin}${location.pathname}#/play/${level.number}`;
    const button = element("button", { type: "button", class: "share", "data-text": text }, "Share");
    button.addEventListener("click", async () => {
      try {
        await (navigator.share ? navigator.share({ text }) : navigator.clipboard.writeText(text));
        if (!navigator.share) button.textContent = "Copied";
      } catch (error) {
        // A page on plain HTTP has neither, and the line can be copied by hand.
        button.replaceWith(element("output", { class: "line" }, text));
      }
    });
    return [button];
  }

  route() {
    this.leave();
    this.leave = () => {};
    const [, name] = /^#\/play\/(\w+)$/.exec(location.hash) || [];
    const level = this.levels.find(({ id, number }) => id === name || String(number) === name);
    byId("home-link").hidden = !name;
    byId("turns").replaceChildren();
    document.title = this.campaign.name;
    if (!name) return this.home();
    if (!level) notice("There is no such level.");
    else if (!this.playable().includes(level)) notice("This puzzle is for a day that has not come yet.");
    else this.play(level);
    scrollTo(0, 0);
  }

  home() {
    byId("page").replaceChildren(element("main", { class: "home" }, ...homePage(this)));
    scrollTo(0, this.scrolled);
    this.leave = () => {
      this.scrolled = scrollY;
    };
  }

  /** @param {SiteLevel} level */
  play(level) {
    const { tester, campaign } = this;
    const chapter = /** @type {SiteChapter} */ (campaign.chapters.find(({ levels }) => levels.includes(level)));
    const engine = engineFor(this.rules, level, chapter.max_states);
    byId("page").replaceChildren(/** @type {HTMLTemplateElement} */ (byId("player")).content.cloneNode(true));
    const title = level.date ? inWords(level.date, { weekday: "short", day: "numeric", month: "short" }) : `Level ${level.number}`;
    byId("chapter").textContent = chapter.name;
    byId("level").textContent = level.name ? `${title}: ${level.name}` : title;
    document.title = `${title} · ${campaign.name}`;
    const all = this.playable();
    const [previous, next] = [-1, 1].map((step) => all[all.indexOf(level) + step]);
    byId("turns").append(turn(previous, "‹", "Previous level"), turn(next, "›", "Next level"));
    byId("onward").setAttribute("href", next ? `#/play/${next.number}` : "#/");
    byId("onward").textContent = next ? "Next level" : "All levels";
    if (tester) tester.begin(level);
    // A restart does not take back what a hint has shown.
    let hints = 0;
    const player = new Player(engine, {
      isBlind: Boolean(tester),
      hidesNotation: true,
      onView: (view, action) => {
        hints += Number(action === "hint" && view.outlook.kind !== "solved");
        if (tester && action) tester.note(view, action);
        if (view.stars === null || view.made.length === 0) return;
        record(level, { stars: view.stars, moves: view.moves, hints });
        byId("onward").focus({ preventScroll: true });
        byId("sharing").replaceChildren(...this.shareButtons(level));
      },
    });
    this.leave = () => {
      player.stop();
      engine.close();
      if (tester) tester.leave();
    };
  }
}

/**
 * @param {SiteLevel | undefined} level
 * @param {string} sign
 * @param {string} label
 */
const turn = (level, sign, label) =>
  level
    ? element("a", { class: "button", href: `#/play/${level.number}`, "aria-label": label }, sign)
    : element("button", { type: "button", disabled: "", "aria-label": label }, sign);

/** @param {string} text */
function notice(text) {
  const back = element("a", { class: "button primary", href: "#/" }, "All levels");
  byId("page").replaceChildren(element("div", { class: "missing card" }, element("p", {}, text), back));
}

async function start() {
  byId("page").replaceChildren();
  const loading = fetch("levels.json", { cache: "no-cache" }).then((response) => response.json());
  const site = new Site(await load("site/rules.wasm"), await loading);
  const route = () => {
    try {
      site.route();
    } catch (error) {
      notice(causeOf(error));
    }
  };
  byId("testing").hidden = !site.tester;
  byId("download").addEventListener("click", () => site.tester && site.tester.download());
  addEventListener("hashchange", route);
  let shown = today();
  const turnTheDay = () => {
    if (shown === today() || document.getElementById("play")) return;
    shown = today();
    route();
  };
  setInterval(turnTheDay, CALENDAR_MS);
  document.addEventListener("visibilitychange", turnTheDay);
  route();
}

start().catch((error) => notice(`The game cannot start: ${causeOf(error)}`));
