// Puts how a game stands into words: the count, the stars, the streak and the message.

/**
 * The server's answer to an action.
 * @typedef {object} GameView
 * @property {string} game
 * @property {number} moves
 * @property {{ kind: "solved" | "exactly" | "at_most" | "lost" | "unknown", left?: number }} outlook
 * @property {number | null} stars
 * @property {number} hints
 * @property {number} streak
 * @property {string | null} praise
 * @property {string[]} events
 * @property {{ reason: string, caption: string } | null} refused
 * @property {{ moves: string[] } | null} hint
 * @property {string[]} buttons
 * @property {boolean} can_undo
 * @property {string | null} last
 * @property {number | null} step
 * @property {number} steps
 * @property {string} spot
 * @property {string | null} svg
 * @property {unknown} scene
 */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const level = byId("play").dataset;
const howToPlay = byId("message").textContent || "";
// Shorter messages keep the room, so that the buttons below stay where they are.
byId("message").style.minHeight = `${byId("message").offsetHeight}px`;

/** @param {number} moves */
const unit = (moves) => (moves === 1 ? level.unit : level.units) || "";
/** @param {number} moves */
const counted = (moves) => `${moves} ${unit(moves)}`;

/** @param {string} text */
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");

/**
 * @param {string} text
 * @param {string} tone which the style sheet gives a colour
 */
export function say(text, tone, reason = "") {
  const message = byId("message");
  message.textContent = sentence(text);
  Object.assign(message.dataset, { tone, reason });
}

/** @param {GameView} view */
function hintText({ hint, outlook: { kind, left = 0 } }) {
  const moves = hint ? hint.moves : [];
  if (moves.length === 0) return "No hint: the search was cut short";
  // A bare number is a piece's in the terminal, and the picture need not show it.
  const named = moves.length > 1 || /^\d+$/.test(moves[0]) ? "follow the green marks" : moves[0];
  if (left === 0) return `Hint: ${named}`;
  return `Hint: ${named}. ${sentence(`${kind === "exactly" ? "" : "at most "}${counted(left)} to go`)}`;
}

/** @param {GameView} view */
function showMessage(view) {
  const events = view.events.map(sentence).join(" ");
  if (view.refused) say(view.refused.caption, "refused", view.refused.reason);
  else if (view.outlook.kind === "lost") say("There is no way on from here. Undo or restart", "refused", "lost");
  else if (view.outlook.kind === "solved") say(`Solved in ${counted(view.moves)}`, "good");
  else if (view.hint) say(hintText(view), "hint");
  else if (view.step) say(`The solution, step ${view.step}: ${view.last}. ${events}`.trim(), "plain");
  else if (events) say(events, "good");
  else say(howToPlay, "plain");
}

/**
 * @param {HTMLElement} row
 * @param {number} stars
 */
function light(row, stars) {
  [...row.children].forEach((star, index) => star.classList.toggle("lit", index < stars));
  row.setAttribute("aria-label", `${stars} of 3 stars`);
}

/** @param {GameView} view */
function showVictory({ stars, moves, hints }) {
  byId("victory").hidden = stars === null;
  if (stars === null) return;
  light(byId("earned"), stars);
  const help = hints === 0 ? "" : `, with ${hints} ${hints === 1 ? "hint" : "hints"}`;
  const more = stars === 3 ? "" : ` Three stars take ${level.three}.`;
  byId("verdict").textContent = `Solved in ${counted(moves)}${help}.${more}`;
}

/** @param {GameView} view */
function cheer({ praise, events, stars }) {
  const exclaimed = events.map((event) => /^\w+!/.exec(event)).find(Boolean);
  const words = [praise && `${praise}!`, exclaimed && exclaimed[0]].filter(Boolean).join(" ");
  if (!words || stars !== null) return;
  const toast = byId("toast");
  toast.textContent = words;
  toast.animate({ opacity: [0, 1, 1, 0], offset: [0, 0.1, 0.75, 1] }, 1400);
}

/** @param {string} move which has no gesture */
function moveButton(move) {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = button.dataset.move = move;
  return button;
}

/** @param {GameView} view */
export function showScore(view) {
  const { moves, streak } = view;
  byId("moves").textContent = String(moves);
  byId("unit").textContent = unit(moves);
  byId("streak").textContent = streak > 1 ? `${streak} clean in a row` : "";
  light(byId("stars"), 1 + Number(moves <= Number(level.two)) + Number(moves <= Number(level.three)));
  byId("undo").toggleAttribute("disabled", !view.can_undo);
  byId("restart").toggleAttribute("disabled", !view.can_undo);
  byId("hint").toggleAttribute("disabled", view.outlook.kind === "solved");
  byId("move-buttons").replaceChildren(...view.buttons.map(moveButton));
  showMessage(view);
  showVictory(view);
  cheer(view);
}
