// One level in play, under `view` or on an exported site. It knows no rules: an engine answers each
// action with what to show.

import { Board } from "./board.js";
import { byId, causeOf } from "./dom.js";
import { Score, say } from "./score.js";

/**
 * @typedef {import("./score.js").View} View
 * @typedef {import("./site/rules.js").Action} Action
 *
 * @typedef {object} Engine
 * @property {() => Promise<View>} open
 * @property {(action: Action, later: (view: View) => void) => Promise<View>} act If it answers with a
 *   view that is judging, `later` gets the whole one unless another action comes first.
 * @property {(family: string) => string} boardScript where a family's own board is
 *
 * @typedef {object} Options
 * @property {boolean} [isBlind] hides whatever gives the depth away
 * @property {boolean} [hidesNotation] for people who have never seen moves typed
 * @property {(view: View, action: Action | null) => void} [onView] once for each action, and for the start
 * @property {() => void} [onInput]
 */

/** @type {Record<string, Action | undefined>} */
const SHORTCUTS = { u: "undo", r: "restart", h: "hint" };

export class Player {
  /**
   * @param {Engine} engine
   * @param {Options} options
   */
  constructor(engine, options) {
    this.engine = engine;
    this.options = options;
    this.page = byId("play");
    this.life = new AbortController();
    /** @type {View | null} */
    this.view = null;
    /** @type {(view: View) => void} */
    this.paint = () => {};
    /** @type {Score | null} */
    this.score = null;
    /** Actions go one at a time, in the order in which they were made. */
    this.queue = Promise.resolve();
    this.waiting = 0;
    this.page.addEventListener("click", (event) => this.click(event));
    addEventListener("keydown", (event) => this.key(event), { signal: this.life.signal });
    this.ready = this.enqueue(() => this.open());
  }

  /** After this it leaves the page alone. */
  stop() {
    this.life.abort();
  }

  async open() {
    const view = await this.engine.open();
    const { intro, scene } = view;
    const script = intro && scene && (await import(this.engine.boardScript(intro.family)));
    if (!intro || this.life.signal.aborted) return;
    if (script) {
      this.page.toggleAttribute("data-scripted", true);
      const board = script.mount(byId("board"), { send: (/** @type {unknown[]} */ moves) => this.input({ moves }) });
      this.paint = (next) => board.show(next.scene);
      // Such a board hears keys only while it has the focus, which a frame must not take unasked.
      const surface = byId("board").querySelector("[tabindex]");
      if (surface instanceof HTMLElement && top === self) surface.focus({ preventScroll: true });
    } else {
      const board = new Board(byId("board"), (gesture) => this.input({ gesture }), this.life.signal);
      this.paint = (next) => board.show(next.svg || "");
    }
    this.score = new Score(intro, this.options);
    this.show(view, null);
  }

  /**
   * @param {View} view
   * @param {Action | null} action
   */
  show(view, action) {
    if (!this.score || this.life.signal.aborted) return;
    const counted = view.moves > (this.view ? this.view.moves : 0) || view.lengthens;
    this.view = view;
    this.paint(view);
    this.score.show(view);
    this.score.cheer(view, counted);
    if (this.options.onView) this.options.onView(view, action);
  }

  /** @param {View} view the present one, now that its search has ended */
  complete(view) {
    if (!this.score || this.life.signal.aborted) return;
    this.view = view;
    if (view.hint) this.paint(view);
    this.score.show(view);
    this.score.cheer({ ...view, events: [], made: [], refused: null }, false);
  }

  /** @param {() => Promise<void>} work */
  enqueue(work) {
    this.waiting += 1;
    this.page.setAttribute("aria-busy", "true");
    this.queue = this.queue
      .then(work)
      .catch((error) => {
        if (this.life.signal.aborted) return;
        if (this.options.onInput) this.options.onInput();
        if (this.view) this.paint(this.view);
        say(causeOf(error), "refused", "error");
      })
      .then(() => this.page.setAttribute("aria-busy", String(--this.waiting > 0)));
    return this.queue;
  }

  /** @param {Action} action */
  act(action) {
    return this.enqueue(async () => this.show(await this.engine.act(action, (view) => this.complete(view)), action));
  }

  /** @param {Action} action one of the player's own */
  input(action) {
    if (this.options.onInput) this.options.onInput();
    this.act(action);
  }

  /** @param {MouseEvent} event */
  click({ target }) {
    const button = target instanceof Element && target.closest("button");
    if (!button || byId("board").contains(button)) return;
    const { action, control, move } = button.dataset;
    if (action) this.input(/** @type {Action} */ (action));
    if (move) this.input({ typed: move });
    if (control) this.input({ gesture: { kind: "control", name: control } });
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.defaultPrevented || event.altKey || event.target instanceof HTMLTextAreaElement) return;
    const key = event.key.toLowerCase();
    const action = event.ctrlKey || event.metaKey ? key === "z" && "undo" : SHORTCUTS[key];
    if (action) this.input(action);
    // A control whose name is a letter has that key.
    const control = this.score && this.score.intro.controls.find(({ name }) => name === key);
    if (control && !event.ctrlKey && !event.metaKey) this.input({ gesture: { kind: "control", name: key } });
  }
}
