// levelmill's rules in a browser or in Node: a typed wrapper around rules.wasm.

/**
 * @typedef {object} Level as a campaign file has it; the solution may be left out
 * @property {string} id
 * @property {number} number
 * @property {string} [name]
 * @property {number} depth
 * @property {boolean} proven
 * @property {{ three: number, two: number }} stars
 * @property {{ family: string }} puzzle
 * @property {unknown} [solution]
 *
 * @typedef {{ name: string, family: string, levels: Level[] }} Chapter
 * @typedef {{ format: number, name: string, chapters: Chapter[] }} Campaign
 *
 * @typedef {object} Intro
 * @property {string} family
 * @property {string[]} units what depth counts, in the singular and the plural
 * @property {{ three: number, two: number }} stars
 * @property {string} how_to_play
 * @property {string[]} mechanics help on those that this level has
 * @property {{ name: string, label: string }[]} controls
 *
 * @typedef {object} GameView how a game stands after an action
 * @property {string | number} game
 * @property {number} moves in the family's unit of depth
 * @property {{ kind: "solved" | "exactly" | "at_most" | "lost" | "unknown", left?: number }} outlook
 * @property {number | null} stars once it is won
 * @property {number} hints
 * @property {number} streak the moves in a row that got closer to the end
 * @property {string | null} praise
 * @property {string[]} events
 * @property {{ reason: string, sentence: string, caption: string } | null} refused
 * @property {{ moves: string[] } | null} hint
 * @property {string[]} buttons legal moves that no gesture makes
 * @property {unknown[]} made the moves of the action
 * @property {boolean} lengthens whether those stand in place of the last action's
 * @property {boolean} can_undo
 * @property {string | null} last
 * @property {number | null} step
 * @property {number} steps
 * @property {string} spot
 * @property {string | null} svg the picture; after the start, a cube has a `scene` instead
 * @property {unknown} scene
 * @property {Intro} [intro] at the start
 *
 * @typedef {"undo" | "restart" | "hint" | { play: unknown[] } | { moves: unknown[] } | { typed: string }
 *   | { gesture: object } | { seek: number }} Action
 *
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(count: number, values: number) => number} main
 * @property {(length: number) => number} levelmill_buffer
 * @property {() => number} levelmill_answer
 */

const FORMAT = 1;

/**
 * @param {string | URL | BufferSource | WebAssembly.Module} source rules.wasm: its address, its bytes, or compiled
 */
export async function load(source) {
  if (typeof source === "string" || source instanceof URL) {
    const response = await fetch(String(source), { cache: "no-cache" });
    if (!response.ok) throw new Error(`${source} cannot be loaded: ${response.status}`);
    source = await response.arrayBuffer();
  }
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  return new Rules(module, await WebAssembly.instantiate(module));
}

/**
 * The levels of a campaign file, in the order of play.
 * @template {Level} L
 * @param {{ format: number, chapters: { levels: L[] }[] }} campaign
 */
export function levelsOf({ format, chapters }) {
  if (format !== FORMAT) throw new Error(`The campaign has format ${format}, and these rules read format ${FORMAT}.`);
  return chapters.flatMap((chapter) => chapter.levels);
}

export class Rules {
  /**
   * @param {WebAssembly.Module} module which a worker can be sent
   * @param {WebAssembly.Instance} instance
   */
  constructor(module, instance) {
    this.module = module;
    /** @private */
    this.exports = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
    this.exports.main(0, 0);
  }

  /**
   * @param {Level} level
   * @param {number} [maxStates] bounds the search after each move. With 0 there is none, and no hint
   *   but from the level's solution.
   */
  start(level, maxStates) {
    return new Game(this, this.ask({ open: { level, max_states: maxStates } }));
  }

  /**
   * @param {object} request
   * @returns {any}
   */
  ask(request) {
    const { memory, levelmill_buffer: buffer, levelmill_answer: answer } = this.exports;
    /** @param {number} length */
    const bytes = (length) => {
      // The memory may grow meanwhile, and an address past 2 GiB comes as a negative number.
      const address = buffer(length) >>> 0;
      return new Uint8Array(memory.buffer, address, length);
    };
    const sent = new TextEncoder().encode(JSON.stringify(request));
    bytes(sent.length).set(sent);
    const { ok, error } = JSON.parse(new TextDecoder().decode(bytes(answer())));
    if (error) throw new Error(error);
    return ok;
  }
}

/** One level in play. Each action returns the new `view`. */
export class Game {
  /**
   * @param {Rules} rules
   * @param {GameView} view
   */
  constructor(rules, view) {
    /** @private */
    this.rules = rules;
    this.view = view;
    this.intro = /** @type {Intro} */ (view.intro);
  }

  /** @returns {{ json: unknown, text: string }[]} each as a solution has it, and as it would be typed */
  legalMoves() {
    return this.rules.ask({ moves: { game: this.view.game } });
  }

  /**
   * Makes a move as a solution has it. If the rules refuse it, nothing changes and `refused` says why.
   * @param {unknown} move
   */
  move(move) {
    return this.act({ play: [move] });
  }

  /** @param {string} text moves as they are typed, such as a hint's */
  type(text) {
    return this.act({ typed: text });
  }

  undo() {
    return this.act("undo");
  }

  restart() {
    return this.act("restart");
  }

  hint() {
    return this.act("hint");
  }

  /** @param {Action} action */
  act(action) {
    this.view = /** @type {GameView} */ (this.rules.ask({ act: { game: this.view.game, action } }));
    return this.view;
  }

  /** Gives its memory back. */
  close() {
    this.rules.ask({ close: { game: this.view.game } });
  }
}
