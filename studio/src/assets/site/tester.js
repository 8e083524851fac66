// A play-tester's log. It stays in the browser until the tester downloads it.

import { byId, element, recall, remember } from "../dom.js";
import { say } from "../score.js";

/**
 * @typedef {object} Attempt one visit to a level, up to its first win
 * @property {string} level
 * @property {number} seconds
 * @property {(unknown[] | string)[]} steps the moves of each action, or undo, restart or hint
 * @property {"solved" | "gave_up" | "left"} end
 * @property {number | null} rating
 * @property {string} note
 *
 * @typedef {{ format: number, campaign: string, edition: string, tester: string, revision: number, attempts: Attempt[] }} Log
 */

/** A longer pause is a break, and counts as this long. */
const LONGEST_THOUGHT_MS = 300000;

export class Tester {
  /** @param {{ name: string, edition: string }} campaign */
  constructor({ name, edition }) {
    this.key = `levelmill.playtest.${edition}`;
    const tester = Math.random().toString(16).slice(2, 10);
    /** @type {Log} */
    this.log = { format: 1, campaign: name, edition, tester, revision: 0, attempts: [] };
    /** @type {Attempt | null} */
    this.attempt = null;
    /** Its place in the log, once it has one. */
    this.place = -1;
    this.clock = 0;
    document.addEventListener("visibilitychange", () => (document.hidden ? this.save() : (this.clock = performance.now())));
  }

  /** @param {{ id: string }} level */
  begin({ id }) {
    /** @type {Attempt} */
    const attempt = { level: id, seconds: 0, steps: [], end: "left", rating: null, note: "" };
    [this.attempt, this.place, this.clock] = [attempt, -1, performance.now()];
    byId("feedback").hidden = false;
    byId("feedback").addEventListener("input", ({ target }) => {
      if (target instanceof HTMLTextAreaElement) attempt.note = target.value;
      if (target instanceof HTMLInputElement) attempt.rating = Number(target.value);
      this.save();
    });
    byId("give-up").addEventListener("click", () => {
      attempt.end = "gave_up";
      this.save();
      say("Noted. Say what stopped you if you like, and go on to the next level", "plain");
      byId("remark").focus();
    });
    this.save();
  }

  leave() {
    this.save();
    this.attempt = null;
  }

  /**
   * @param {import("../score.js").View} view
   * @param {import("./rules.js").Action} action
   */
  note({ made, lengthens, stars }, action) {
    const attempt = this.attempt;
    if (!attempt || attempt.end === "solved") return;
    if (lengthens) attempt.steps.pop();
    if (typeof action === "string") attempt.steps.push(action);
    else if (made.length > 0) attempt.steps.push(made);
    this.tick();
    if (stars !== null) attempt.end = "solved";
    byId("give-up").toggleAttribute("disabled", stars !== null);
    this.save();
  }

  tick() {
    const [attempt, now] = [this.attempt, performance.now()];
    if (attempt && attempt.end !== "solved") {
      attempt.seconds = Math.round(attempt.seconds * 1000 + Math.min(now - this.clock, LONGEST_THOUGHT_MS)) / 1000;
    }
    this.clock = now;
  }

  /** Takes what an earlier visit or another tab has stored, unless this page has got further. */
  catchUp() {
    const stored = recall(this.key, this.log);
    if (Array.isArray(stored.attempts) && stored.revision > this.log.revision) this.log = stored;
  }

  save() {
    if (!this.attempt) return;
    this.tick();
    this.catchUp();
    this.log.revision += 1;
    if (this.place < 0) this.place = this.log.attempts.length;
    this.log.attempts[this.place] = this.attempt;
    byId("unsaved").hidden = remember(this.key, this.log);
  }

  download() {
    this.save();
    this.catchUp();
    const log = this.log;
    const href = URL.createObjectURL(new Blob([JSON.stringify(log), "\n"], { type: "application/json" }));
    element("a", { href, download: `playtest-${log.tester}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
  }
}
