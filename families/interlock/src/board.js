// The 3D board of an interlocking puzzle. It draws scenes and sends moves, and knows no rules.

/** @typedef {number[]} Vector x runs right, y down and z away. */
/** @typedef {{pieces: number[], direction: string, distance?: number}} Move */
/** @typedef {{colour: number[], voxels: Vector[], offset: Vector}} Piece */
/** @typedef {{pieces: number[], left_by: ?string}} Part */
/** @typedef {{pieces: number[], direction: string, room: ?number}} Slide No room: it comes out. */
/**
 * @typedef {object} Scene
 * @property {Vector} size
 * @property {Piece[]} pieces
 * @property {Part[]} parts
 * @property {Slide[]} slides
 * @property {?Move} hint
 * @property {?number} blocker
 */
/**
 * Where everything is drawn, in voxels. Each part turns round its own spot on the screen.
 * @typedef {{shifts: Vector[], spots: Vector[], span: Vector}} Pose
 */
/** @typedef {{side: number, middle: Vector, corners: Vector[], edges: boolean[]}} Face */
/** @typedef {{digit: number, face: Face, points: Vector[], depth: number}} Painted */
/** @typedef {{yaw: number, pitch: number}} Camera */

const INK = "#3d3a45";
const REFUSAL = "#d7263d";
const HINT = "#1b998b";
const DIRECTIONS = ["+x", "-x", "+y", "-y", "+z", "-z"];
const SLIDE_MS = 280;
const TAP_PIXELS = 6;
/** @type {Camera} */
const HOME = { yaw: 0.62, pitch: 0.5 };
/** @type {Record<string, Vector>} */
const ARROW_KEYS = { ArrowRight: [1, 0], ArrowLeft: [-1, 0], ArrowDown: [0, 1], ArrowUp: [0, -1] };

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
const add = (a, b, times = 1) => a.map((value, axis) => value + b[axis] * times);
/** @type {(a: Vector, b: Vector) => number} */
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);
/** @type {(a: Vector, b: Vector, share: number) => Vector} */
const mix = (a, b, share) => add(a, add(b, a, -1), share);
/** @type {(side: number) => Vector} */
const unit = (side) => [0, 1, 2].map((axis) => (axis === side >> 1 ? 1 - 2 * (side & 1) : 0));
/** @type {(points: Vector[], pick: (...values: number[]) => number) => Vector} */
const extreme = (points, pick) => [0, 1, 2].map((axis) => pick(...points.map((at) => at[axis])));
/** @type {<T>(items: T[], worth: (item: T) => number) => T} */
const best = (items, worth) => items.reduce((a, b) => (worth(b) > worth(a) ? b : a));
/** @type {(colour: number[], light: number) => string} */
const shade = (colour, light) => `rgb(${colour.map((part) => Math.round(part * light))})`;

/**
 * A vector as the camera sees it: right, down and away.
 * @type {(camera: Camera, vector: Vector) => Vector}
 */
function turned({ yaw, pitch }, [x, y, z]) {
  const away = z * Math.cos(yaw) - x * Math.sin(yaw);
  return [
    x * Math.cos(yaw) + z * Math.sin(yaw),
    y * Math.cos(pitch) - away * Math.sin(pitch),
    away * Math.cos(pitch) + y * Math.sin(pitch),
  ];
}

/**
 * The outer faces of a piece. An edge is true where the surface bends or ends.
 * @type {(piece: Piece) => Face[]}
 */
function facesOf({ voxels }) {
  const filled = new Set(voxels.map(String));
  /** @type {(voxel: Vector, side: number) => boolean} */
  const shows = (voxel, side) => filled.has(`${voxel}`) && !filled.has(`${add(voxel, unit(side))}`);
  /** @type {Face[]} */
  const faces = [];
  for (const voxel of voxels) {
    for (const side of [0, 1, 2, 3, 4, 5].filter((side) => shows(voxel, side))) {
      const [u, v] = [(side + 2) % 6, (side + 4) % 6];
      const round = [u, v, u ^ 1, v ^ 1].map(unit);
      const middle = add(voxel, unit(side), 0.5);
      const corners = round.map((to, n) => add(add(middle, to, 0.5), round[(n + 3) % 4], 0.5));
      faces.push({ side, middle, corners, edges: round.map((to) => !shows(add(voxel, to), side)) });
    }
  }
  return faces;
}

/** @type {(scene: Scene, digits: number[]) => Vector[]} */
function placed(scene, digits) {
  const pieces = digits.map((digit) => scene.pieces[digit - 1]);
  return pieces.flatMap(({ voxels, offset }) => voxels.map((voxel) => add(voxel, offset)));
}

/**
 * Sets the parts out in a grid. A part keeps its anchor until it has crept well away from it.
 * @type {(scene: Scene, anchors: Map<string, Vector>, aspect: number) => Pose}
 */
function poseOf(scene, anchors, aspect) {
  const count = scene.parts.length;
  const cell = Math.hypot(...scene.size) * (count === 1 ? 1.45 : 1.15);
  const tried = scene.parts.map((_, n) => n + 1);
  const columns = best(tried, (n) => Math.min(aspect / n, 1 / Math.ceil(count / n)));
  const rows = Math.ceil(count / columns);
  /** @type {Pose} */
  const pose = { shifts: [], spots: [], span: [columns * cell, rows * cell] };
  // A part stays on the side where it came out, or it would cross the rest on the way to its spot.
  /** @type {(part: Part) => number} */
  const sideOf = ({ left_by }) => (left_by ? dot([1, 1], turned(HOME, unit(DIRECTIONS.indexOf(left_by)))) : 0);
  const parts = [...scene.parts].sort((a, b) => sideOf(a) - sideOf(b));
  parts.forEach(({ pieces }, n) => {
    const voxels = placed(scene, pieces);
    const middle = mix(extreme(voxels, Math.min), extreme(voxels, Math.max), 0.5);
    const kept = anchors.get(`${pieces}`);
    const anchor = kept && Math.hypot(...add(kept, middle, -1)) < cell / 5 ? kept : middle;
    anchors.set(`${pieces}`, anchor);
    const row = Math.floor(n / columns);
    const inRow = Math.min(columns, count - row * columns);
    for (const digit of pieces) {
      pose.shifts[digit - 1] = add(scene.pieces[digit - 1].offset, anchor, -1);
      pose.spots[digit - 1] = [((n % columns) - (inRow - 1) / 2) * cell, (row - (rows - 1) / 2) * cell];
    }
  });
  return pose;
}

/** @type {(pose: Pose, digits: number[], side: number, distance: number) => Pose} */
function slid(pose, digits, side, distance) {
  const shifts = pose.shifts.map((at, n) => (digits.includes(n + 1) ? add(at, unit(side), distance) : at));
  return { ...pose, shifts };
}

/**
 * The pose `together`, with the newest part of the scene `apart` slid just clear of its old part.
 * @type {(together: Pose, before: Scene, apart: Scene) => Pose}
 */
function drawnOut(together, before, apart) {
  const { pieces, left_by: direction } = apart.parts[apart.parts.length - 1];
  const old = before.parts.find((part) => part.pieces.includes(pieces[0]));
  const rest = old ? old.pieces.filter((digit) => !pieces.includes(digit)) : [];
  if (!direction || !rest.length) return together;
  const side = DIRECTIONS.indexOf(direction);
  /** @type {(digits: number[]) => number[]} */
  const along = (digits) => placed(before, digits).map((voxel) => dot(voxel, unit(side)));
  const distance = Math.max(...along(rest)) - Math.min(...along(pieces)) + 1.5;
  return slid(together, pieces, side, Math.max(distance, 1));
}

/** @type {(a: Pose, b: Pose, share: number) => Pose} */
function between(a, b, share) {
  const eased = share * share * (3 - 2 * share);
  return {
    shifts: a.shifts.map((shift, n) => mix(shift, b.shifts[n], eased)),
    spots: a.spots.map((spot, n) => mix(spot, b.spots[n], eased)),
    span: mix(a.span, b.span, eased),
  };
}

/** @type {(points: Vector[], at: Vector) => boolean} */
function covers(points, [x, y]) {
  const turns = points.map(([ax, ay], n) => {
    const [bx, by] = points[(n + 1) % points.length];
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax);
  });
  return turns.every((turn) => turn >= 0) || turns.every((turn) => turn <= 0);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<CSSStyleDeclaration>} style
 */
function append(parent, tag, style) {
  const element = parent.appendChild(document.createElement(tag));
  Object.assign(element.style, style);
  return element;
}

/** @type {(parent: Element, text: string, label: string, press: () => void) => HTMLButtonElement} */
function button(parent, text, label, press) {
  const element = append(parent, "button", {
    minWidth: "40px",
    height: "40px",
    padding: "0 10px",
    border: `2px solid ${INK}`,
    borderRadius: "10px",
    background: "#fff",
    color: INK,
    font: "700 15px system-ui, sans-serif",
    cursor: "pointer",
  });
  Object.assign(element, { type: "button", textContent: text, title: label });
  element.setAttribute("aria-label", label);
  element.addEventListener("click", press);
  return element;
}

/** The canvas: it paints a pose, and tells what lies under a point. */
class Painter {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.camera = { ...HOME };
    /** Pixels to a voxel. */
    this.scale = 1;
    /** @type {Face[][]} */
    this.faces = [];
    /** @type {Painted[]} From far to near. */
    this.painted = [];
  }

  /** @type {(at: Vector) => number} The digit of the piece there, or 0. */
  pieceAt(at) {
    const hit = this.painted.filter(({ points }) => covers(points, at)).pop();
    return hit ? hit.digit : 0;
  }

  /** @type {(side: number) => Vector} A direction as it runs on the screen. */
  onScreen(side) {
    return turned(this.camera, unit(side)).slice(0, 2);
  }

  /** @type {(scene: Scene, pose: Pose, chosen: number[], seeThrough: boolean) => void} */
  paint(scene, pose, chosen, seeThrough) {
    const { canvas, pen } = this;
    const [width, height, ratio] = [canvas.clientWidth, canvas.clientHeight, devicePixelRatio];
    Object.assign(canvas, { width: Math.round(width * ratio), height: Math.round(height * ratio) });
    pen.scale(ratio, ratio);
    Object.assign(pen, { lineJoin: "round", lineCap: "round", textAlign: "center", textBaseline: "middle" });
    this.scale = Math.min(width / pose.span[0], height / pose.span[1]);
    this.project(pose, [width / 2, height / 2]);
    for (const { digit, face, points } of this.painted) {
      const isChosen = chosen.includes(digit);
      const light = 0.72 + 0.3 * Math.max(0, dot(turned(this.camera, unit(face.side)), [-0.45, -0.75, -0.48]));
      const { colour } = scene.pieces[digit - 1];
      pen.globalAlpha = seeThrough && !isChosen ? 0.22 : 1;
      this.trace(points);
      pen.closePath();
      pen.fillStyle = shade(colour, light * (isChosen ? 1.15 : 1));
      pen.fill();
      this.stroke(shade(colour, light - 0.1), 1);
      const accent = scene.blocker === digit ? REFUSAL : scene.hint && scene.hint.pieces.includes(digit) && HINT;
      face.edges.forEach((isEdge, n) => {
        if (!isEdge) return;
        this.trace([points[n], points[(n + 1) % 4]]);
        this.stroke(accent || (isChosen ? "#fff" : INK), accent || isChosen ? 3.5 : 1.5);
      });
    }
    pen.globalAlpha = 1;
    scene.pieces.forEach((_, n) => this.label(n + 1, scene, chosen.includes(n + 1)));
    for (const side of [0, 2, 4]) {
      const [origin, along] = [[44, height - 48], this.onScreen(side)];
      this.arrow(origin, add(origin, along, 24), INK, 1.5);
      this.write(DIRECTIONS[side], add(origin, along, 35), INK, 12);
    }
  }

  /** @type {(pose: Pose, middle: Vector) => void} */
  project(pose, middle) {
    const faced = DIRECTIONS.map((_, side) => turned(this.camera, unit(side))[2] < -0.01);
    this.painted = this.faces.flatMap((faces, n) => {
      const origin = add(middle, pose.spots[n], this.scale);
      /** @type {(point: Vector) => Vector} */
      const seen = (point) => turned(this.camera, add(point, pose.shifts[n]));
      return faces
        .filter(({ side }) => faced[side])
        .map((face) => ({
          digit: n + 1,
          face,
          points: face.corners.map((corner) => add(origin, seen(corner), this.scale)),
          depth: seen(add(face.middle, unit(face.side), -0.5))[2],
        }));
    });
    this.painted.sort((a, b) => b.depth - a.depth);
  }

  /** @type {(digit: number, scene: Scene, isChosen: boolean) => void} */
  label(digit, { hint }, isChosen) {
    const own = this.painted.filter((face) => face.digit === digit).reverse();
    const middles = own.map(({ points }) => mix(points[0], points[2], 0.5));
    const at = middles.slice(0, 40).find((middle) => this.pieceAt(middle) === digit);
    if (hint && hint.pieces.includes(digit) && middles.length) {
      const [from, along] = [at || middles[0], this.onScreen(DIRECTIONS.indexOf(hint.direction))];
      const to = add(from, along, this.scale * 1.8);
      this.arrow(from, to, "#fff", 9);
      this.arrow(from, to, HINT, 5);
    }
    if (!at) return;
    const radius = Math.min(Math.max(this.scale * 0.26, 7), 14);
    this.pen.beginPath();
    this.pen.arc(at[0], at[1], radius, 0, 2 * Math.PI);
    this.pen.fillStyle = isChosen ? "#fff" : INK;
    this.pen.fill();
    this.write(`${digit}`, at, isChosen ? INK : "#fff", radius * 1.4);
  }

  /** @type {(from: Vector, to: Vector, colour: string, width: number) => void} */
  arrow(from, to, colour, width) {
    const [x, y] = add(from, to, -1);
    this.trace([from, to, add(to, [x - y * 0.7, y + x * 0.7], 0.2), to, add(to, [x + y * 0.7, y - x * 0.7], 0.2)]);
    this.stroke(colour, width);
  }

  /** @type {(points: Vector[]) => void} */
  trace(points) {
    this.pen.beginPath();
    for (const [x, y] of points) this.pen.lineTo(x, y);
  }

  /** @type {(colour: string, width: number) => void} */
  stroke(colour, width) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width }).stroke();
  }

  /** @type {(text: string, at: Vector, colour: string, size: number) => void} */
  write(text, [x, y], colour, size) {
    Object.assign(this.pen, { fillStyle: colour, font: `700 ${size}px system-ui, sans-serif` });
    this.pen.fillText(text, x, y + size / 16);
  }
}

/** @typedef {{id: number, start: Vector, last: Vector, digit: number, moved: boolean, side: number, far: number}} Drag */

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
