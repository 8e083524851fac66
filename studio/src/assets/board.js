// Shows the rules' pictures, and turns pointers and keys into gestures. It knows no rules.

/**
 * @typedef {{ kind: "drag", piece: number, dx: number, dy: number }
 *   | { kind: "swipe", from: number[], to: number[] }
 *   | { kind: "tap", piece: number | null, x: number, y: number }
 *   | { kind: "arrow", piece: number | null, dx: number, dy: number }} Gesture
 * @typedef {{ transform: string, dx: number, dy: number }} Pose a transform, and a drag on top of it
 */

const GLIDE_MS = 170;
/** A pointer that strays fewer pixels than this has tapped. */
const TAP_PIXELS = 6;
/** How far a piece gives when it is dragged past its reach, in the picture's units. */
const GIVE = 3;
const NUMBER = /-?\d*\.?\d+/g;
/** @type {Record<string, number[] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {Element} group */
const keyOf = (group) => `${group.getAttribute("data-piece")}/${group.getAttribute("data-part")}`;

/** @param {Element | null | undefined} group */
const numberOf = (group) => {
  const piece = group && group.closest("[data-piece]");
  return piece ? Number(piece.getAttribute("data-piece")) : null;
};

/**
 * The transform at `share` of the way between two that differ only in their numbers.
 * @param {string} from
 * @param {string} to
 * @param {number} share
 */
function blend(from, to, share) {
  if (share === 1 || from.replace(NUMBER, "") !== to.replace(NUMBER, "")) return to;
  const starts = (from.match(NUMBER) || []).map(Number);
  return to.replace(NUMBER, (end) => {
    const start = starts.shift() || 0;
    return ` ${(start + (Number(end) - start) * share).toFixed(3)}`;
  });
}

/**
 * @param {number} length
 * @param {number} back
 * @param {number} forth
 */
function restrain(length, back, forth) {
  const within = Math.max(-back, Math.min(forth, length));
  return within + GIVE * Math.tanh((length - within) / (GIVE * 6));
}

export class Board {
  /**
   * @param {HTMLElement} element
   * @param {(gesture: Gesture) => void} send
   * @param {AbortSignal} signal which ends its listening for keys
   */
  constructor(element, send, signal) {
    this.element = element;
    this.send = send;
    /** @type {WeakMap<Element, Pose>} */
    this.poses = new WeakMap();
    /** @type {number | null} The piece that the keys move. */
    this.chosen = null;
    /** @type {{ pointer: number, piece: number | null, start: PointerEvent, strayed: boolean } | null} */
    this.hold = null;
    element.addEventListener("pointerdown", (event) => this.press(event));
    element.addEventListener("pointermove", (event) => this.drag(event));
    element.addEventListener("pointerup", (event) => this.release(event));
    element.addEventListener("pointercancel", () => this.drop());
    element.addEventListener("focusin", ({ target }) => {
      this.chosen = numberOf(/** @type {Element} */ (target));
    });
    document.addEventListener("keydown", (event) => this.key(event), { signal });
  }

  get svg() {
    return /** @type {SVGSVGElement} */ (this.element.querySelector("svg"));
  }

  /** Whether pieces follow the pointer anywhere, and a drag may begin beside them. */
  get isFree() {
    return this.svg.hasAttribute("data-free");
  }

  /** @param {number | null} number */
  piece(number) {
    return /** @type {SVGGElement | null} */ (this.element.querySelector(`[data-piece="${number}"]`));
  }

  groups() {
    const groups = [...this.element.querySelectorAll("[data-piece], [data-part]")];
    return new Map(groups.map((group) => [keyOf(group), group]));
  }

  /** @param {Element} group */
  poseOf(group) {
    return this.poses.get(group) || { transform: group.getAttribute("transform") || "", dx: 0, dy: 0 };
  }

  /**
   * @param {Element} group
   * @param {Pose} pose
   */
  place(group, pose) {
    this.poses.set(group, pose);
    const drag = pose.dx || pose.dy ? `translate(${pose.dx} ${pose.dy}) ` : "";
    group.setAttribute("transform", drag + pose.transform);
  }

  /**
   * Replaces the picture. Each piece glides from where it was.
   * @param {string} svg
   */
  show(svg) {
    const before = this.groups();
    const hadFocus = this.element.contains(document.activeElement);
    this.element.innerHTML = svg;
    const after = this.groups();
    for (const [key, group] of after) {
      const old = before.get(key);
      if (old) this.glide(group, this.poseOf(old));
      else group.animate({ opacity: [0, 1] }, GLIDE_MS);
      if (group.hasAttribute("data-piece")) {
        group.setAttribute("tabindex", "0");
        group.setAttribute("role", "button");
      }
    }
    for (const [key, old] of before) {
      if (!after.has(key) && old.hasAttribute("data-piece")) this.fade(old, after);
    }
    const chosen = this.piece(this.chosen);
    if (hadFocus && chosen) chosen.focus({ preventScroll: true });
  }

  /**
   * @param {Element} group
   * @param {Pose} from
   */
  glide(group, from) {
    const to = this.poseOf(group).transform;
    const isStill = from.transform === to && !from.dx && !from.dy;
    if (isStill || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const began = performance.now();
    const frame = () => {
      const share = 1 - (1 - Math.min(1, (performance.now() - began) / GLIDE_MS)) ** 3;
      const [dx, dy] = [from.dx * (1 - share), from.dy * (1 - share)];
      this.place(group, { transform: blend(from.transform, to, share), dx, dy });
      if (share < 1 && group.isConnected) requestAnimationFrame(frame);
    };
    frame();
  }

  /**
   * @param {Element} gone
   * @param {Map<string, Element>} groups
   */
  fade(gone, groups) {
    const part = gone.parentElement && gone.parentElement.closest("[data-part]");
    gone.removeAttribute("data-piece");
    gone.removeAttribute("tabindex");
    gone.setAttribute("pointer-events", "none");
    ((part && groups.get(keyOf(part))) || this.svg).append(gone);
    gone.animate({ opacity: [1, 0] }, 2 * GLIDE_MS).onfinish = () => gone.remove();
  }

  /** @param {{ clientX: number, clientY: number }} point */
  inPicture({ clientX, clientY }) {
    const matrix = /** @type {DOMMatrix} */ (this.svg.getScreenCTM());
    return new DOMPoint(clientX, clientY).matrixTransform(matrix.inverse());
  }

  /** @param {PointerEvent} event */
  press(event) {
    if (event.button !== 0 || this.hold) return;
    const under = document.elementsFromPoint(event.clientX, event.clientY);
    const piece = numberOf(under.find((element) => numberOf(element) !== null));
    this.hold = { pointer: event.pointerId, piece, start: event, strayed: false };
    this.chosen = piece;
    this.element.setPointerCapture(event.pointerId);
  }

  /**
   * Moves the held piece with the pointer, and returns how far that has gone.
   * @param {PointerEvent} event
   */
  drag(event) {
    const hold = this.hold;
    if (!hold || hold.pointer !== event.pointerId) return null;
    const pixels = Math.hypot(event.clientX - hold.start.clientX, event.clientY - hold.start.clientY);
    hold.strayed = hold.strayed || pixels >= TAP_PIXELS;
    const [from, to] = [this.inPicture(hold.start), this.inPicture(event)];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    const group = this.piece(hold.piece);
    if (group && hold.strayed && this.isFree) {
      this.place(group, { ...this.poseOf(group), dx, dy });
    } else if (group && hold.strayed) {
      const [left, right, up, down] = (group.dataset.reach || "0 0 0 0").split(" ").map(Number);
      // A piece that has only one axis keeps to it; any other takes the pointer's.
      const [slidesLevel, slidesUpright] = [left + right > 0, up + down > 0];
      const isLevel = slidesLevel === slidesUpright ? Math.abs(dx) > Math.abs(dy) : slidesLevel;
      const drag = isLevel ? { dx: restrain(dx, left, right), dy: 0 } : { dx: 0, dy: restrain(dy, up, down) };
      this.place(group, { ...this.poseOf(group), ...drag });
    }
    return { dx, dy };
  }

  /** @param {PointerEvent} event */
  release(event) {
    const [hold, way] = [this.hold, this.drag(event)];
    if (!hold || !way) return;
    this.hold = null;
    const { x, y } = this.inPicture(event);
    if (!hold.strayed) this.send({ kind: "tap", piece: hold.piece, x, y });
    else if (this.isFree) this.send({ kind: "swipe", from: [x - way.dx, y - way.dy], to: [x, y] });
    else if (hold.piece !== null) this.send({ kind: "drag", piece: hold.piece, ...way });
  }

  drop() {
    const group = this.hold && this.piece(this.hold.piece);
    if (group) this.place(group, { ...this.poseOf(group), dx: 0, dy: 0 });
    this.hold = null;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const isTyping = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    if (isTyping || event.altKey || event.ctrlKey || event.metaKey) return;
    const [arrow, group] = [ARROWS[event.key], this.piece(this.chosen)];
    if (arrow) {
      this.send({ kind: "arrow", piece: group && this.chosen, dx: arrow[0], dy: arrow[1] });
    } else if (group && group === event.target && (event.key === "Enter" || event.key === " ")) {
      const { x, y, width, height } = group.getBoundingClientRect();
      const centre = this.inPicture({ clientX: x + width / 2, clientY: y + height / 2 });
      this.send({ kind: "tap", piece: this.chosen, x: centre.x, y: centre.y });
    } else {
      return;
    }
    event.preventDefault();
  }
}
