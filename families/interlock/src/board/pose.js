// Where the pieces of a scene are drawn: at rest, under a drag, and on their way.

import { DIRECTIONS, HOME, add, best, dot, extreme, mix, turned, unit } from "./geometry.js";

/** @typedef {import("./geometry.js").Vector} Vector */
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

/** @type {(scene: Scene, digits: number[]) => Vector[]} */
function placed(scene, digits) {
  const pieces = digits.map((digit) => scene.pieces[digit - 1]);
  return pieces.flatMap(({ voxels, offset }) => voxels.map((voxel) => add(voxel, offset)));
}

/**
 * Sets the parts out in a grid. A part keeps its anchor until it has crept well away from it.
 * @type {(scene: Scene, anchors: Map<string, Vector>, aspect: number) => Pose}
 */
export function poseOf(scene, anchors, aspect) {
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
export function slid(pose, digits, side, distance) {
  const shifts = pose.shifts.map((at, n) => (digits.includes(n + 1) ? add(at, unit(side), distance) : at));
  return { ...pose, shifts };
}

/**
 * The pose `together`, with the newest part of the scene `apart` slid just clear of its old part.
 * @type {(together: Pose, before: Scene, apart: Scene) => Pose}
 */
export function drawnOut(together, before, apart) {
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
export function between(a, b, share) {
  const eased = share * share * (3 - 2 * share);
  return {
    shifts: a.shifts.map((shift, n) => mix(shift, b.shifts[n], eased)),
    spots: a.spots.map((spot, n) => mix(spot, b.spots[n], eased)),
    span: mix(a.span, b.span, eased),
  };
}
