// Plays the same game as the page, but with its searches, which may take a while.

import { load } from "./rules.js";

/** @type {Promise<import("./rules.js").Game>} */
let game;

addEventListener("message", async ({ data: { module, level, maxStates, action } }) => {
  if (module) {
    game = load(module).then((rules) => rules.start(level, maxStates));
    return;
  }
  // Whatever goes wrong, the page plays on without searches.
  postMessage(await game.then((own) => own.act(action)).catch(() => null));
});
