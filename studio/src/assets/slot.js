// The workbench's page for one slot: its marks, and the choice among its levels.

import { byId } from "./dom.js";
import { edit } from "./editor.js";
import { fail, mark } from "./marks.js";

/** How long typing rests before a note is sent. */
const NOTE_MS = 400;

const page = byId("slot");
const slots = [page.dataset.key || ""];
const note = /** @type {HTMLInputElement} */ (byId("note"));
let noteTimer = 0;
let waiting = 0;

/** @param {import("./marks.js").Change} change */
async function send(change) {
  page.setAttribute("aria-busy", String(++waiting > 0));
  try {
    await mark(slots, change);
    return true;
  } catch (error) {
    fail(error);
    byId("problem").scrollIntoView({ block: "nearest" });
    return false;
  } finally {
    page.setAttribute("aria-busy", String(--waiting > 0));
  }
}

/**
 * @param {"lock" | "reject"} name
 * @param {string} opposite
 */
function toggle(name, opposite) {
  byId(name).addEventListener("click", async () => {
    const isOn = byId(name).getAttribute("aria-pressed") !== "true";
    if (!(await send(name === "lock" ? { lock: isOn } : { reject: isOn }))) return;
    byId(name).setAttribute("aria-pressed", String(isOn));
    if (isOn) byId(opposite).setAttribute("aria-pressed", "false");
  });
}

function sendNote() {
  clearTimeout(noteTimer);
  send({ note: note.value });
}

/** @param {HTMLIFrameElement} frame */
function fit(frame) {
  const body = frame.contentDocument && frame.contentDocument.body;
  if (body) new ResizeObserver(() => (frame.style.height = `${body.offsetHeight}px`)).observe(body);
}

toggle("lock", "reject");
toggle("reject", "lock");
note.addEventListener("change", sendNote);
note.addEventListener("input", () => {
  clearTimeout(noteTimer);
  noteTimer = setTimeout(sendNote, NOTE_MS);
});

page.addEventListener("click", async ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const { choose, edit: source } = target.dataset;
  if (source) edit(source);
  if (choose && (await send({ choose }))) location.assign(location.pathname);
});

// A frame's load does not bubble, but it can be caught on its way down.
page.addEventListener("load", ({ target }) => target instanceof HTMLIFrameElement && fit(target), true);
page.querySelectorAll("iframe").forEach(fit);
