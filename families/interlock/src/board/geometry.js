// Vectors, the camera, and the faces of a set of voxels.

/** @typedef {number[]} Vector x runs right, y down and z away. */
/** @typedef {{side: number, middle: Vector, corners: Vector[], edges: boolean[]}} Face */
/** @typedef {{yaw: number, pitch: number}} Camera */

/** A side is a position in this list. */
export const DIRECTIONS = ["+x", "-x", "+y", "-y", "+z", "-z"];
/** @type {Camera} */
export const HOME = { yaw: 0.62, pitch: 0.5 };

/** @type {(a: Vector, b: Vector, times?: number) => Vector} */
export const add = (a, b, times = 1) => a.map((value, axis) => value + b[axis] * times);

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

/** @type {(a: Vector, b: Vector, share: number) => Vector} */
export const mix = (a, b, share) => add(a, add(b, a, -1), share);

/** @type {(side: number) => Vector} */
export const unit = (side) => [0, 1, 2].map((axis) => (axis === side >> 1 ? 1 - 2 * (side & 1) : 0));

/** @type {(points: Vector[], pick: (...values: number[]) => number) => Vector} */
export const extreme = (points, pick) => [0, 1, 2].map((axis) => pick(...points.map((at) => at[axis])));

/** @type {<T>(items: T[], worth: (item: T) => number) => T} */
export const best = (items, worth) => items.reduce((a, b) => (worth(b) > worth(a) ? b : a));

/**
 * A vector as the camera sees it: right, down and away.
 * @type {(camera: Camera, vector: Vector) => Vector}
 */
export function turned({ yaw, pitch }, [x, y, z]) {
  const away = z * Math.cos(yaw) - x * Math.sin(yaw);
  return [
    x * Math.cos(yaw) + z * Math.sin(yaw),
    y * Math.cos(pitch) - away * Math.sin(pitch),
    away * Math.cos(pitch) + y * Math.sin(pitch),
  ];
}

/**
 * The outer faces of a piece. An edge is true where the surface bends or ends.
 * @type {(piece: {voxels: Vector[]}) => Face[]}
 */
export function facesOf({ voxels }) {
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

/** @type {(points: Vector[], at: Vector) => boolean} */
export function covers(points, [x, y]) {
  const turns = points.map(([ax, ay], n) => {
    const [bx, by] = points[(n + 1) % points.length];
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax);
  });
  return turns.every((turn) => turn >= 0) || turns.every((turn) => turn <= 0);
}
