// The player's sounds, which are made on the spot, and the button that mutes them.

import { recall, remember } from "./dom.js";

const MUTED = "levelmill.muted";
/** A pentatonic scale in semitones, so that any run of notes sounds well. */
const SCALE = [0, 2, 4, 7, 9, 12, 14, 16, 19, 21, 24];
const LOWEST_HZ = 392;

const button = document.getElementById("bell");
// A page with no button, such as a frame in the workbench, is silent.
let isMuted = !button || Boolean(recall(MUTED, false));
/** @type {AudioContext | null} Made at the first sound, since a browser allows none before a gesture. */
let audio = null;

/**
 * @param {number[]} steps of the scale, one after another
 * @param {number} volume
 */
function ring(steps, volume) {
  if (isMuted) return;
  const context = (audio = audio || new AudioContext());
  steps.forEach((step, place) => {
    const at = context.currentTime + 0.08 * place;
    const pitch = LOWEST_HZ * 2 ** (step < 0 ? -1.5 : SCALE[Math.min(step, SCALE.length - 1)] / 12);
    // A bell's second partial is out of tune with its first, and fades sooner.
    for (const [ratio, share, seconds] of [[1, 1, step < 0 ? 0.12 : 0.7], [2.76, 0.25, 0.2]]) {
      const [tone, gain] = [new OscillatorNode(context, { frequency: pitch * ratio }), new GainNode(context, { gain: 0 })];
      gain.gain.setValueAtTime(0, at);
      gain.gain.linearRampToValueAtTime(volume * share, at + 0.005);
      gain.gain.exponentialRampToValueAtTime(0.0001, at + seconds);
      tone.connect(gain).connect(context.destination);
      tone.start(at);
      tone.stop(at + seconds);
    }
  });
}

export const bells = {
  /** @param {number} streak the clean moves in a row, which raise the note */
  move: (streak) => ring([streak], 0.06),
  cascade: () => ring([2, 4, 6, 8], 0.1),
  refusal: () => ring([-1], 0.1),
  /** @param {number} stars */
  win: (stars) => ring([0, 2, 3, 5, 7, 10].slice(0, 3 + stars), 0.12),
};

if (button) {
  button.setAttribute("aria-pressed", String(!isMuted));
  button.addEventListener("click", () => {
    isMuted = !isMuted;
    remember(MUTED, isMuted);
    button.setAttribute("aria-pressed", String(!isMuted));
    bells.move(3);
  });
}
