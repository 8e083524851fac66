// Puts how a game stands into words and sounds: the count, the stars, the streak and the message.

import { bells } from "./bells.js";
import { byId, element } from "./dom.js";

/** @typedef {import("./site/rules.js").GameView & { isJudging?: boolean }} View One that is judging lacks its search. */

/** @param {string} text */
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?…]$/.test(text) ? "" : ".");

/**
 * @param {string} text
 * @param {string} tone which the style sheet gives a colour
 */
export function say(text, tone, reason = "") {
  const message = byId("message");
  message.textContent = sentence(text);
  Object.assign(message.dataset, { tone, reason });
}

/**
 * @param {HTMLElement} row
 * @param {number} stars
 */
function light(row, stars) {
  [...row.children].forEach((star, index) => star.classList.toggle("lit", index < stars));
  row.setAttribute("aria-label", `${stars} of 3 stars`);
}

/** @param {string} words */
function toast(words) {
  byId("toast").textContent = words;
  byId("toast").animate({ opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.75, 1] }, 1400);
}

export class Score {
  /**
   * @param {import("./site/rules.js").Intro} intro
   * @param {import("./player.js").Options} options
   */
  constructor(intro, { isBlind = false, hidesNotation = false }) {
    this.hidesNotation = hidesNotation;
    this.intro = intro;
    this.isBlind = isBlind;
    const { stars, controls, mechanics, how_to_play: howToPlay } = intro;
    byId("limits").textContent = isBlind ? "" : `three up to ${stars.three}, two up to ${stars.two}`;
    byId("stars").hidden = byId("earned").hidden = isBlind;
    byId("controls").replaceChildren(...controls.map(({ name, label }) => element("button", { type: "button", "data-control": name }, label)));
    byId("mechanics").replaceChildren(...mechanics.map((help) => element("li", {}, help)));
    say(howToPlay, "plain");
    // Shorter messages keep the room, so that the buttons below stay where they are.
    byId("message").style.minHeight = `${byId("message").offsetHeight}px`;
  }

  /** @param {number} moves */
  unit(moves) {
    return this.intro.units[Number(moves !== 1)];
  }

  /** @param {View} view */
  hintText({ hint, buttons, isJudging, outlook: { kind, left = 0 } }) {
    const moves = hint ? hint.moves : [];
    if (isJudging) return "Looking for a hint…";
    if (moves.length === 0) return "No hint: the search was cut short";
    // A bare number is a piece's in the terminal, and the picture need not show it.
    const isObscure = (this.hidesNotation || /^\d+$/.test(moves[0])) && !buttons.includes(moves[0]);
    const named = moves.length > 1 || isObscure ? "follow the green marks" : moves[0];
    if (left === 0 || this.isBlind) return `Hint: ${named}`;
    return `Hint: ${named}. ${sentence(`${kind === "exactly" ? "" : "at most "}${left} ${this.unit(left)} to go`)}`;
  }

  /** @param {View} view */
  showMessage(view) {
    const events = view.events.map(sentence).join(" ");
    if (view.refused) say(view.refused.caption, "refused", view.refused.reason);
    else if (view.outlook.kind === "lost") say("There is no way on from here. Undo or restart", "refused", "lost");
    else if (view.outlook.kind === "solved") say(`Solved in ${view.moves} ${this.unit(view.moves)}`, "good");
    else if (view.hint) say(this.hintText(view), "hint");
    else if (view.step) say(`The solution, step ${view.step}: ${view.last}. ${events}`.trim(), "plain");
    else if (events) say(events, "good");
    else say(this.intro.how_to_play, "plain");
  }

  /** @param {View} view */
  showVictory({ stars, moves, hints }) {
    byId("victory").hidden = stars === null;
    if (stars === null) return;
    light(byId("earned"), stars);
    const help = hints === 0 ? "" : `, with ${hints} ${hints === 1 ? "hint" : "hints"}`;
    const more = stars === 3 || this.isBlind ? "" : ` Three stars take ${this.intro.stars.three}.`;
    byId("verdict").textContent = `Solved in ${moves} ${this.unit(moves)}${help}.${more}`;
  }

  /** @param {View} view */
  show(view) {
    const { moves, streak } = view;
    const { two, three } = this.intro.stars;
    byId("moves").textContent = String(moves);
    byId("unit").textContent = this.unit(moves);
    if (!view.isJudging) byId("streak").textContent = streak > 1 && !this.isBlind ? `${streak} clean in a row` : "";
    light(byId("stars"), 1 + Number(moves <= two) + Number(moves <= three));
    byId("undo").toggleAttribute("disabled", !view.can_undo);
    byId("restart").toggleAttribute("disabled", !view.can_undo);
    byId("hint").toggleAttribute("disabled", view.outlook.kind === "solved");
    byId("move-buttons").replaceChildren(...view.buttons.map((move) => element("button", { type: "button", "data-move": move }, move)));
    this.showMessage(view);
    this.showVictory(view);
  }

  /**
   * Greets what an action has done.
   * @param {View} view
   * @param {boolean} counted whether it added to the moves
   */
  cheer({ praise, events, stars, streak, refused, made, step }, counted) {
    const exclaimed = events.map((event) => /^\w+!/.exec(event)).find(Boolean);
    const words = [praise && !this.isBlind && `${praise}!`, exclaimed && exclaimed[0]].filter(Boolean).join(" ");
    if (words && stars === null) toast(words);
    if (refused) bells.refusal();
    else if (made.length === 0 || step !== null) return;
    else if (stars !== null) bells.win(this.isBlind ? 3 : stars);
    else if (exclaimed) bells.cascade();
    else if (counted) bells.move(this.isBlind ? 0 : streak);
  }
}
