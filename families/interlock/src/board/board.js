// The 3D board of an interlocking puzzle. It draws scenes and sends moves, and knows no rules.

import { append, button } from "./elements.js";
import { DIRECTIONS, HOME, add, best, dot, facesOf, turned, unit } from "./geometry.js";
import { INK, Painter, shade } from "./painter.js";
import { between, drawnOut, poseOf, slid } from "./pose.js";

/** @typedef {import("./geometry.js").Vector} Vector */
/** @typedef {import("./pose.js").Move} Move */
/** @typedef {import("./pose.js").Pose} Pose */
/** @typedef {import("./pose.js").Scene} Scene */
/** @typedef {{id: number, start: Vector, last: Vector, digit: number, moved: boolean, side: number, far: number}} Drag */

const SLIDE_MS = 280;
const TAP_PIXELS = 6;
/** @type {Record<string, Vector>} */
const ARROW_KEYS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };

/** What is chosen, what is moving, and the player's input. */
class Board {
  /**
   * @param {HTMLElement} element
   * @param {(moves: Move[]) => void} send
   */
  constructor(element, send) {
    this.send = send;
    /** @type {?Scene} */
    this.scene = null;
    /** @type {Pose} Where the scene comes to rest. */
    this.rest = { shifts: [], spots: [], span: [1, 1] };
    /** @type {Pose[]} The poses that the animation under way runs through. */
    this.path = [];
    this.began = 0;
    this.frame = 0;
    /** @type {Map<string, Vector>} */
    this.anchors = new Map();
    /** @type {number[]} */
    this.chosen = [];
    /** @type {?Drag} */
    this.drag = null;
    /** @type {?Pose} A drag's preview, which stays until the next scene answers it. */
    this.held = null;
    this.seeThrough = false;

    const root = append(element, "div", { width: "100%", display: "grid", gap: "10px" });
    this.canvas = append(root, "canvas", {
      width: "100%",
      height: "min(58vh, 90vw, 560px)",
      minHeight: "240px",
      minWidth: "0",
      background: "#f4efe6",
      borderRadius: "14px",
      touchAction: "none",
      cursor: "grab",
    });
    this.painter = new Painter(this.canvas);
    const bar = append(root, "div", { display: "flex", flexWrap: "wrap", gap: "8px 20px", justifyContent: "center" });
    const row = () => append(bar, "div", { display: "flex", flexWrap: "wrap", gap: "6px", justifyContent: "center" });
    this.chips = row();
    const [ways, views] = [row(), row()];
    this.ways = DIRECTIONS.map((name, side) => button(ways, name, `Slide along ${name}`, () => this.step(side)));
    this.xRay = button(views, "See through", "See through the pieces that are not chosen", () => {
      this.seeThrough = !this.seeThrough;
      this.redraw();
    });
    button(views, "Reset view", "Turn the puzzle back", () => {
      this.painter.camera = { ...HOME };
      this.redraw();
    });
    this.listen(root);
  }

  /** @param {HTMLElement} root */
  listen(root) {
    const { canvas } = this;
    canvas.tabIndex = 0;
    canvas.setAttribute("role", "application");
    canvas.title =
      "Number keys choose pieces. Arrow keys, Page Up and Page Down slide them. " +
      "With Shift, or with nothing chosen, the arrow keys turn the puzzle.";
    canvas.setAttribute("aria-label", `The puzzle in 3D. ${canvas.title}`);
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.pull(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", () => {
      this.drag = this.held = null;
      this.redraw();
    });
    root.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || !this.key(event)) return;
      event.preventDefault();
      event.stopPropagation();
    });
    new ResizeObserver(() => {
      if (this.scene) this.rest = this.poseOf(this.scene);
      // At once, or the old picture shows stretched for a frame.
      cancelAnimationFrame(this.frame);
      this.paint();
    }).observe(canvas);
  }

  /** @param {Scene} scene */
  poseOf(scene) {
    return poseOf(scene, this.anchors, this.canvas.clientWidth / this.canvas.clientHeight || 1);
  }

  /** @param {Scene} scene */
  show(scene) {
    /** @type {(scene: Scene) => string} */
    const shapes = ({ pieces }) => JSON.stringify(pieces.map(({ voxels }) => voxels));
    const before = this.scene && shapes(this.scene) === shapes(scene) ? this.scene : null;
    if (!before) this.setUp(scene);
    const [from, resting] = [this.held || this.rest, this.rest];
    this.scene = scene;
    this.rest = this.poseOf(scene);
    this.drag = this.held = null;
    const grown = before ? scene.parts.length - before.parts.length : 0;
    if (grown) this.chosen = [];
    if (scene.hint) this.chosen = scene.hint.pieces;
    if (!before || matchMedia("(prefers-reduced-motion: reduce)").matches) this.animate([]);
    else if (grown === 1) this.animate([from, drawnOut(resting, before, scene), this.rest]);
    else if (grown === -1) this.animate([from, drawnOut(this.rest, scene, before), this.rest]);
    else this.animate([from, this.rest]);
  }

  /** @param {Scene} scene */
  setUp({ pieces }) {
    this.anchors.clear();
    this.chosen = [];
    this.painter.faces = pieces.map(facesOf);
    this.chips.textContent = "";
    pieces.forEach(({ colour }, n) => {
      const chip = button(this.chips, `${n + 1}`, `Piece ${n + 1}`, () => this.toggle(n + 1));
      chip.style.background = shade(colour, 1.1);
    });
  }

  /** @param {Pose[]} path */
  animate(path) {
    this.path = path;
    this.began = performance.now();
    this.redraw();
  }

  redraw() {
    /** @type {(element: HTMLElement, isOn: boolean) => void} */
    const showPressed = (element, isOn) => {
      element.setAttribute("aria-pressed", `${isOn}`);
      element.style.boxShadow = isOn ? `0 0 0 2px #fff, 0 0 0 5px ${INK}` : "none";
    };
    this.chips.querySelectorAll("button").forEach((chip, n) => showPressed(chip, this.chosen.includes(n + 1)));
    showPressed(this.xRay, this.seeThrough);
    for (const way of this.ways) {
      way.disabled = !this.chosen.length;
      way.style.opacity = way.disabled ? "0.4" : "1";
    }
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.paint());
  }

  paint() {
    const progress = (performance.now() - this.began) / SLIDE_MS;
    const leg = Math.floor(progress);
    const isMoving = !this.held && leg + 1 < this.path.length;
    const pose = isMoving ? between(this.path[leg], this.path[leg + 1], progress - leg) : this.held || this.rest;
    if (this.scene) this.painter.paint(this.scene, pose, this.chosen, this.seeThrough);
    if (isMoving) this.frame = requestAnimationFrame(() => this.paint());
  }

  /** @param {number} digit Choosing a piece of another part starts a new group. */
  toggle(digit) {
    const part = this.scene && this.scene.parts.find(({ pieces }) => pieces.includes(digit));
    if (part) this.chosen = part.pieces.filter((other) => this.chosen.includes(other) !== (other === digit));
    this.redraw();
  }

  /** @param {number} side */
  step(side) {
    if (this.chosen.length) this.send([{ pieces: this.chosen, direction: DIRECTIONS[side], distance: 1 }]);
  }

  /** @type {(across: number, down: number) => void} In radians. */
  turn(across, down) {
    const { camera } = this.painter;
    camera.yaw -= across;
    camera.pitch = Math.min(Math.max(camera.pitch + down, -1.5), 1.5);
    this.redraw();
  }

  /** @type {(event: KeyboardEvent) => boolean} Whether the key was the board's. */
  key({ key, shiftKey }) {
    const arrow = ARROW_KEYS[key];
    /** @type {(way: Vector, sides?: number[]) => number} */
    const nearest = (way, sides = [0, 1, 2, 3, 4, 5]) =>
      best(sides, (side) => dot(turned(this.painter.camera, unit(side)), way));
    // The three axes are shared out among the three pairs of keys, so that each has one.
    const across = nearest([1, 0, 0], [0, 1, 4, 5]);
    const others = [0, 1, 2, 3, 4, 5].filter((side) => side >> 1 !== across >> 1);
    const down = nearest([0, 1, 0], others);
    const away = nearest([0, 0, 1], others.filter((side) => side >> 1 !== down >> 1));
    if (/^[1-9]$/.test(key)) this.toggle(Number(key));
    else if (arrow && (shiftKey || !this.chosen.length)) this.turn(arrow[0] * 0.15, arrow[1] * 0.15);
    else if (!this.chosen.length) return false;
    else if (arrow) this.step((arrow[0] ? across : down) ^ Number(arrow[0] + arrow[1] < 0));
    else if (key === "PageUp" || key === "PageDown") this.step(away ^ Number(key === "PageDown"));
    else if (key === "Escape") this.chosen.forEach((digit) => this.toggle(digit));
    else return false;
    return true;
  }

  /** @param {PointerEvent} event */
  pointOf({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    const start = this.pointOf(event);
    const digit = this.painter.pieceAt(start);
    this.drag = { id: event.pointerId, start, last: start, digit, moved: false, side: 0, far: 0 };
    this.canvas.setPointerCapture(event.pointerId);
  }

  /** @type {(side: number) => number} How far the scene says that the chosen group can go. */
  room(side) {
    const slides = this.scene ? this.scene.slides : [];
    const slide = slides.find(({ pieces, direction }) => `${pieces}` === `${this.chosen}` && direction === DIRECTIONS[side]);
    if (!slide) return 0;
    return slide.room === null ? Infinity : slide.room;
  }

  /** @param {PointerEvent} event */
  pull(event) {
    const { drag, painter } = this;
    if (!drag || drag.id !== event.pointerId) return;
    const at = this.pointOf(event);
    const [pulled, fresh] = [add(at, drag.start, -1), add(at, drag.last, -1)];
    if (!drag.moved && Math.hypot(...pulled) < TAP_PIXELS) return;
    if (!drag.moved && drag.digit && !this.chosen.includes(drag.digit)) this.chosen = [drag.digit];
    Object.assign(drag, { moved: true, last: at });
    if (!drag.digit) return this.turn(fresh[0] / 120, fresh[1] / 120);
    /** @type {(side: number) => number} An axis seen end on cannot be dragged along. */
    const length = (side) => Math.max(Math.hypot(...painter.onScreen(side)), 0.3);
    /** @type {(side: number) => number} */
    const along = (side) => dot(pulled, painter.onScreen(side)) / length(side);
    drag.side = best([0, 1, 2, 3, 4, 5], along);
    drag.far = along(drag.side) / length(drag.side) / painter.scale;
    this.held = slid(this.rest, this.chosen, drag.side, Math.min(drag.far, this.room(drag.side) + 0.04));
    this.redraw();
  }

  /** @param {PointerEvent} event */
  release(event) {
    const { drag, held } = this;
    if (!drag || drag.id !== event.pointerId) return;
    this.drag = null;
    if (!drag.moved) {
      if (drag.digit) this.toggle(drag.digit);
      else this.chosen.forEach((digit) => this.toggle(digit));
    } else if (held && drag.far < 0.4) {
      this.held = null;
      this.animate([held, this.rest]);
    } else if (held) {
      // With no room at all the step is still sent, so that the refusal says what is in the way.
      const distance = Math.max(Math.min(Math.round(drag.far), this.room(drag.side), 255), 1);
      this.send([{ pieces: this.chosen, direction: DIRECTIONS[drag.side], distance }]);
    }
  }
}

/** @type {(element: HTMLElement, page: {send: (moves: Move[]) => void}) => {show: (scene: Scene) => void}} */
export function mount(element, { send }) {
  const board = new Board(element, send);
  return { show: (scene) => board.show(scene) };
}
