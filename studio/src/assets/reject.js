// Gathers the levels that a designer throws out into the `reject` line of a spec.
// The report holds this file inline, so it imports nothing.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const bar = byId("rejects");
const line = byId("reject-line");
const copy = byId("reject-copy");
const storageKey = `levelmill.rejects.${bar.dataset.campaign}`;
/** @type {string[]} Those of earlier editions, which the line must go on naming. */
const earlier = JSON.parse(bar.dataset.earlier || "[]");
/** @type {Set<string>} */
let marked = new Set();

function load() {
  try {
    marked = new Set(JSON.parse(localStorage.getItem(storageKey) || "[]"));
  } catch (error) {
    // Without storage, marks last as long as the page.
  }
  show();
}

function save() {
  try {
    localStorage.setItem(storageKey, JSON.stringify([...marked]));
  } catch (error) {
    // As in `load`.
  }
  show();
}

function show() {
  const ids = [...new Set([...earlier, ...marked])];
  line.textContent = `reject = [${ids.map((id) => JSON.stringify(id)).join(", ")}]`;
  copy.textContent = "Copy";
  bar.hidden = marked.size === 0;
  for (const button of document.querySelectorAll("[data-reject]")) {
    const isMarked = marked.has(button.getAttribute("data-reject") || "");
    if (button.getAttribute("aria-pressed") !== String(isMarked)) {
      button.setAttribute("aria-pressed", String(isMarked));
      button.textContent = isMarked ? "Rejected" : "Reject";
    }
  }
}

document.addEventListener("click", ({ target }) => {
  const id = target instanceof HTMLElement && target.dataset.reject;
  if (!id) return;
  if (!marked.delete(id)) marked.add(id);
  save();
});

byId("reject-clear").addEventListener("click", () => {
  marked.clear();
  save();
});

copy.addEventListener("click", async () => {
  try {
    await navigator.clipboard.writeText(line.textContent || "");
    copy.textContent = "Copied";
  } catch (error) {
    // With no clipboard, the line is left selected.
    /** @type {Selection} */ (getSelection()).selectAllChildren(line);
  }
});

addEventListener("storage", load);
addEventListener("pageshow", load);
load();

export {};
