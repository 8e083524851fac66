// Gathers the levels that a designer throws out into the `reject` line of a spec.
// The report holds this file inline, so it imports only under `view`, whose server keeps the marks.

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

const server = bar.hasAttribute("data-served") ? import("./marks.js") : null;

/** @returns {string[]} */
function stored() {
  try {
    return JSON.parse(localStorage.getItem(storageKey) || "[]");
  } catch (error) {
    // Without storage, marks last as long as the page.
    return [];
  }
}

function store() {
  try {
    localStorage.setItem(storageKey, JSON.stringify(server ? [] : [...marked]));
  } catch (error) {
    // As in `stored`.
  }
}

async function load() {
  const own = stored();
  // Under `view`, those that the browser holds are handed over.
  if (server && own.length > 0) await (await server).mark(own, { reject: true }).then(store, store);
  marked = new Set(server ? (await (await server).marks()).rejects : own);
  show();
}

/**
 * @param {string[]} ids
 * @param {boolean} reject
 */
function change(ids, reject) {
  ids.forEach((id) => (reject ? marked.add(id) : marked.delete(id)));
  show();
  if (!server) return store();
  server.then(({ mark }) => mark(ids, { reject })).catch((error) => {
    bar.hidden = false;
    line.textContent = `That was not saved: ${error.message}`;
  });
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
  if (id) change([id], !marked.has(id));
});

byId("reject-clear").addEventListener("click", () => change([...marked], false));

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
addEventListener("pageshow", ({ persisted }) => persisted && load());
load();

export {};
