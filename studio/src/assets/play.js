// The play page of `view`: the player on the server's rules, with playback and the map.

import { byId } from "./dom.js";
import { loadMap, markMap } from "./map.js";
import { Player } from "./player.js";

/** How long playback rests after a move that counts, and after a free one. */
const MOVE_MS = 520;
const FREE_MOVE_MS = 150;

const level = byId("play").dataset.level || "";
const slider = /** @type {HTMLInputElement} */ (byId("step"));

/** @type {string | number} */
let game = "";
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
async function viewOf(response) {
  if (!response.ok) throw new Error(await response.text());
  const view = /** @type {import("./score.js").View} */ (await response.json());
  game = view.game;
  return view;
}

/** @type {import("./player.js").Engine} */
const server = {
  open: async () => viewOf(await post(`/api/levels/${level}/games`)),
  async act(action) {
    const response = await post(`/api/games/${game}`, action);
    if (response.status !== 404) return viewOf(response);
    setPlayback(null);
    return { ...(await server.open()), events: ["The server no longer had this game, so it starts again"] };
  },
  boardScript: () => `/play/${level}/board.js`,
};

/** @param {object | null} running */
function setPlayback(running) {
  playback = running;
  byId("watch").textContent = running ? "Pause" : "Play solution";
}

const player = new Player(server, {
  onInput: () => setPlayback(null),
  onView(view) {
    markMap(view);
    slider.max = String(view.steps);
    if (player.waiting === 1) slider.value = String(view.step || 0);
    byId("steps").textContent = `${view.step || 0} / ${view.steps}`;
  },
});

async function watch() {
  const own = {};
  setPlayback(own);
  await player.queue;
  const shown = player.view && player.view.step !== player.view.steps ? player.view.step : null;
  for (let step = shown === null ? 0 : shown + 1; player.view && playback === own; step += 1) {
    const before = player.view.moves;
    await player.act({ seek: step });
    const { steps, moves, outlook } = player.view;
    if (step >= steps && playback === own) setPlayback(null);
    const isFree = step > 0 && moves === before && outlook.left !== 0;
    await new Promise((resolve) => setTimeout(resolve, isFree ? FREE_MOVE_MS : MOVE_MS));
  }
}

byId("watch").addEventListener("click", () => (playback ? setPlayback(null) : watch()));
slider.addEventListener("input", () => player.input({ seek: slider.valueAsNumber }));
if (!byId("play").classList.contains("embedded")) player.ready.then(() => loadMap(level));
