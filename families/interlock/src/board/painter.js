// The canvas: it paints a pose, and tells what lies under a point.

import { DIRECTIONS, HOME, add, covers, dot, mix, turned, unit } from "./geometry.js";

/** @typedef {import("./geometry.js").Face} Face */
/** @typedef {import("./geometry.js").Vector} Vector */
/** @typedef {import("./pose.js").Pose} Pose */
/** @typedef {import("./pose.js").Scene} Scene */
/** @typedef {{digit: number, face: Face, points: Vector[], depth: number}} Painted */

export const INK = "#3d3a45";
const REFUSAL = "#d7263d";
const HINT = "#1b998b";

/** @type {(colour: number[], light: number) => string} */
export const shade = (colour, light) => `rgb(${colour.map((part) => Math.round(part * light))})`;

export class Painter {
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
      const highlight = scene.blocker === digit ? REFUSAL : scene.hint && scene.hint.pieces.includes(digit) && HINT;
      face.edges.forEach((isEdge, n) => {
        if (!isEdge) return;
        this.trace([points[n], points[(n + 1) % 4]]);
        this.stroke(highlight || (isChosen ? "#fff" : INK), highlight || isChosen ? 3.5 : 1.5);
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
