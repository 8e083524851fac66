// The editor of one slot. It knows no rules: the server draws each draft, edits it and judges it.

import { byId, causeOf, element } from "./dom.js";
import { post } from "./marks.js";

/** How long typing rests before the draft is sent. */
const TYPING_MS = 250;
/** A pointer that strays fewer pixels than this has tapped. */
const TAP_PIXELS = 6;

const editor = byId("editor");
const canvas = byId("canvas");
const text = /** @type {HTMLTextAreaElement} */ (byId("text"));
const { key = "", current = "" } = byId("slot").dataset;
const api = `/api/slots/${encodeURIComponent(key)}`;
const source = editor.dataset.source || "";
/** A draft that is not in the slot yet outlasts a reload too. */
const storageKey = `levelmill.draft.${key}.${current}`;

/** @type {string[]} The drafts so far, the present one last. */
const history = [];
/** @type {AbortController | null} The request that is under way. */
let running = null;
let typingTimer = 0;
let round = 0;
/** @type {DOMStringMap} */
let tool = {};
/** @type {PointerEvent | null} */
let pressed = null;

/** @param {string} words */
function advise(words, isRefusal = false) {
  byId("advice").textContent = words;
  byId("advice").classList.toggle("bad", isRefusal);
}

/**
 * Runs one piece of work in place of any other, whose search then stops.
 * @param {(signal: AbortSignal) => Promise<void>} work
 * @param {HTMLElement} output where a failure is told
 */
async function run(work, output) {
  if (running) running.abort();
  const own = (running = new AbortController());
  const show = (/** @type {boolean} */ isBusy) => {
    editor.setAttribute("aria-busy", String(isBusy));
    byId("cancel").hidden = !isBusy;
  };
  show(true);
  try {
    await work(own.signal);
  } catch (error) {
    if (running === own) {
      const cause = own.signal.aborted ? "The search was cancelled." : causeOf(error);
      output.replaceChildren(element("span", { class: "note bad" }, cause));
    }
  }
  if (running === own) show(false);
}

/** @param {AbortSignal} signal */
async function check(signal) {
  const keep = byId("keep");
  keep.toggleAttribute("disabled", true);
  byId("again").hidden = true;
  byId("remarks").classList.add("stale");
  try {
    canvas.innerHTML = (await post(`${api}/draw`, { text: text.value }, signal)).svg;
    const { id, fits, html } = await post(`${api}/check`, { text: text.value }, signal);
    byId("remarks").innerHTML = html;
    keep.dataset.choose = id || "";
    keep.toggleAttribute("disabled", !fits || id === current);
  } finally {
    byId("again").hidden = !(signal.aborted && running && running.signal === signal);
    if (running && running.signal === signal) byId("remarks").classList.remove("stale");
  }
}

/** @param {string} draft */
function setDraft(draft) {
  clearTimeout(typingTimer);
  if (text.value !== draft) text.value = draft;
  if (history[history.length - 1] !== draft) history.push(draft);
  text.rows = Math.max(8, Math.min(20, draft.split("\n").length));
  byId("undo").toggleAttribute("disabled", history.length < 2);
  if (draft === source) localStorage.removeItem(storageKey);
  else localStorage.setItem(storageKey, draft);
  run(check, byId("remarks"));
}

/** @param {string} draft */
export function edit(draft) {
  setDraft(draft);
  editor.scrollIntoView();
}

/** @param {HTMLElement} button */
function chooseTool(button) {
  tool = button.dataset;
  [...byId("tools").children].forEach((other) => other.setAttribute("aria-pressed", String(other === button)));
  advise(tool.help || "");
}

/** @param {PointerEvent} event */
function inPicture({ clientX, clientY }) {
  const matrix = /** @type {DOMMatrix} */ (/** @type {SVGSVGElement} */ (canvas.querySelector("svg")).getScreenCTM());
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix.inverse());
  return [x, y];
}

/**
 * Shows the way of a drag, or with no points takes it away.
 * @param {number[][]} points
 */
function trail(...points) {
  canvas.querySelectorAll(".trail").forEach((line) => line.remove());
  const svg = canvas.querySelector("svg");
  if (svg && points.length) svg.insertAdjacentHTML("beforeend", `<polyline class="trail" points="${points.join(" ")}"/>`);
}

/** @type {Promise<void>} Each stroke begins from what the one before it left. */
let strokes = Promise.resolve();

/** @param {PointerEvent} event */
function release(event) {
  if (!pressed) return;
  const isTap = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < TAP_PIXELS;
  const stroke = [tool.tool, { from: inPicture(pressed), to: inPicture(isTap ? pressed : event) }];
  pressed = null;
  trail();
  strokes = strokes.then(async () => {
    canvas.setAttribute("aria-busy", "true");
    try {
      const edited = await post(`${api}/draw`, { text: text.value, stroke });
      advise(tool.help || "");
      setDraft(edited.text);
    } catch (error) {
      advise(causeOf(error), true);
    }
    canvas.setAttribute("aria-busy", "false");
  });
}

canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !tool.tool || !canvas.querySelector("svg")) return;
  pressed = event;
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => pressed && trail(inPicture(pressed), inPicture(event)));
canvas.addEventListener("pointerup", release);
canvas.addEventListener("pointercancel", () => {
  pressed = null;
  trail();
});
byId("tools").addEventListener("click", ({ target }) => target instanceof HTMLButtonElement && chooseTool(target));

text.addEventListener("input", () => {
  clearTimeout(typingTimer);
  editor.setAttribute("aria-busy", "true");
  byId("keep").toggleAttribute("disabled", true);
  typingTimer = setTimeout(() => setDraft(text.value), TYPING_MS);
});
byId("undo").addEventListener("click", () => {
  history.pop();
  setDraft(history[history.length - 1]);
});
byId("reset").addEventListener("click", () => setDraft(source));
byId("again").addEventListener("click", () => setDraft(text.value));
byId("cancel").addEventListener("click", () => running && running.abort());
byId("keep").addEventListener("click", () => localStorage.removeItem(storageKey));
byId("vary").addEventListener("click", () => {
  byId("varied").textContent = "Climbing from this puzzle…";
  run(async (signal) => {
    try {
      const { found, html } = await post(`${api}/more`, { text: text.value, round: round++ }, signal);
      byId("variants").innerHTML = html;
      byId("varied").textContent = found ? "More like it, each proven and fit for this slot:" : "Nothing near it fits this slot. Try again, or change it first.";
      byId("varied").scrollIntoView();
    } catch (error) {
      byId("varied").textContent = "";
      throw error;
    }
  }, byId("varied"));
});

const first = byId("tools").firstElementChild;
if (first instanceof HTMLElement) chooseTool(first);
setDraft(localStorage.getItem(storageKey) || source);
