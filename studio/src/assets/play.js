// The play page: sends each action to the server, whose rules answer with what to show.

import { Board } from "./board.js";
import { loadMap, markMap } from "./map.js";
import { byId, say, showScore } from "./score.js";

/** @typedef {import("./score.js").GameView} GameView */

/** How long playback rests after a move that counts, and after a free one. */
const MOVE_MS = 520;
const FREE_MOVE_MS = 150;
/** @type {Record<string, string | undefined>} */
const SHORTCUTS = { u: "undo", r: "restart", h: "hint" };

const page = byId("play");
const level = page.dataset.level || "";
const slider = /** @type {HTMLInputElement} */ (byId("step"));

/** @type {(view: GameView) => void} */
let showBoard = () => {};
/** @type {GameView | null} */
let view = null;
/** Requests go one at a time, in the order in which they were made. */
let queue = Promise.resolve();
let waiting = 0;
/** @type {object | null} Stands for the playback that is running. */
let playback = null;

/**
 * @param {string} path
 * @param {unknown} body
 */
async function post(path, body = null) {
  const headers = { "content-type": "application/json" };
  try {
    return await fetch(path, { method: "POST", headers, body: JSON.stringify(body) });
  } catch (error) {
    throw new Error("The server does not answer. Is levelmill view still running?");
  }
}

/** @param {Response} response */
async function show(response) {
  if (!response.ok) throw new Error(await response.text());
  const next = /** @type {GameView} */ (await response.json());
  view = next;
  showBoard(next);
  showScore(next);
  markMap(next);
  slider.max = String(next.steps);
  if (waiting === 1) slider.value = String(next.step || 0);
  byId("steps").textContent = `${next.step || 0} / ${next.steps}`;
}

const open = async () => show(await post(`/api/levels/${level}/games`));

/** @param {() => Promise<void>} work */
function enqueue(work) {
  waiting += 1;
  page.setAttribute("aria-busy", "true");
  queue = queue
    .then(work)
    .catch((error) => {
      setPlayback(null);
      if (view) showBoard(view);
      say(error.message, "refused", "error");
    })
    .then(() => page.setAttribute("aria-busy", String(--waiting > 0)));
  return queue;
}

/** @param {unknown} action */
async function request(action) {
  const response = view && (await post(`/api/games/${view.game}`, action));
  if (response && response.status !== 404) return show(response);
  setPlayback(null);
  await open();
  say("The server no longer had this game, so it starts again", "plain");
}

/** @param {unknown} action */
function act(action) {
  setPlayback(null);
  enqueue(() => request(action));
}

/** @param {object | null} running */
function setPlayback(running) {
  playback = running;
  byId("watch").textContent = running ? "Pause" : "Play solution";
}

async function watch() {
  const own = {};
  setPlayback(own);
  await queue;
  const shown = view && view.step !== view.steps ? view.step : null;
  for (let step = shown === null ? 0 : shown + 1; view && playback === own; step += 1) {
    const before = view.moves;
    await enqueue(() => request({ seek: step }));
    if (step >= view.steps && playback === own) setPlayback(null);
    const isFree = step > 0 && view.moves === before && view.outlook.left !== 0;
    await new Promise((resolve) => setTimeout(resolve, isFree ? FREE_MOVE_MS : MOVE_MS));
  }
}

async function mountBoard() {
  if (page.hasAttribute("data-scripted")) {
    const { mount } = await import(`/play/${level}/board.js`);
    const board = mount(byId("board"), { send: (/** @type {unknown[]} */ moves) => act({ moves }) });
    showBoard = ({ scene }) => board.show(scene);
  } else {
    const board = new Board(byId("board"), (gesture) => act({ gesture }));
    showBoard = ({ svg }) => board.show(svg || "");
  }
}

page.addEventListener("click", ({ target }) => {
  const button = target instanceof Element && target.closest("button");
  if (!button || byId("board").contains(button)) return;
  const { action, control, move } = button.dataset;
  if (action) act(action);
  if (move) act({ typed: move });
  if (control) act({ gesture: { kind: "control", name: control } });
});

byId("watch").addEventListener("click", () => (playback ? setPlayback(null) : watch()));
slider.addEventListener("input", () => act({ seek: slider.valueAsNumber }));

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.altKey) return;
  const key = event.key.toLowerCase();
  const action = event.ctrlKey || event.metaKey ? key === "z" && "undo" : SHORTCUTS[key];
  if (action) act(action);
});

enqueue(() => mountBoard().then(open)).then(() => page.classList.contains("embedded") || loadMap(level));
