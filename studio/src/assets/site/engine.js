// The player's engine on the site. Moves are made here at once, and a worker makes them again with the
// searches that judge them and find hints. So no search holds up the page or the player.

/** @typedef {import("../score.js").View} View */

/** How long a move waits for its search before it is shown without. */
const PATIENCE_MS = 60;

/**
 * @param {import("./rules.js").Rules} rules
 * @param {import("./rules.js").Level} level
 * @param {number | undefined} maxStates
 * @returns {import("../player.js").Engine & { close: () => void }}
 */
export function engineFor(rules, level, maxStates) {
  const game = rules.start(level, 0);
  const worker = new Worker("site/worker.js", { type: "module" });
  /** @type {((view: View | null) => void)[]} One for each action that the worker has yet to answer. */
  const pending = [];
  let isWorking = true;
  worker.postMessage({ module: rules.module, level, maxStates });
  const giveUp = () => {
    isWorking = false;
    pending.splice(0).forEach((answer) => answer(null));
  };
  worker.addEventListener("error", giveUp);
  worker.addEventListener("message", ({ data }) => (data && pending.length > 0 ? pending.splice(0, 1)[0](data) : giveUp()));

  return {
    open: async () => game.view,
    async act(action, later) {
      const quick = game.act(action);
      if (!isWorking) return quick;
      const isBehind = pending.length > 0;
      const judged = new Promise((resolve) => pending.push(resolve)).then((view) => view || quick);
      worker.postMessage({ action });
      const patience = new Promise((resolve) => setTimeout(resolve, isBehind ? 0 : PATIENCE_MS));
      const view = await Promise.race([judged, patience]);
      if (!view) judged.then((whole) => game.view === quick && later(whole));
      return view || { ...quick, isJudging: true };
    },
    boardScript: (family) => `./boards/${family}/board.js`,
    close() {
      worker.terminate();
      game.close();
    },
  };
}
