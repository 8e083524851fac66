// The workbench's sheet: every slot as a tile, to sort, filter, mark and save.

import { drawCurve, hues } from "./curve.js";
import { byId, causeOf, element } from "./dom.js";
import { fail, get, mark, write } from "./marks.js";
import { select, valueOf } from "./query.js";

/** @typedef {import("./query.js").Slot} Slot */

/** How many more tiles are shown at a time. */
const TILES = 600;
const CHANGES = ["swapped", "edited", "rejected", "locked"];

const form = /** @type {HTMLFormElement} */ (byId("filters"));
const shownMetric = /** @type {HTMLSelectElement} */ (byId("shown"));
/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
/** @param {string} name */
const inWords = (name) => name.replace(/_/g, " ");

/** @type {import("./query.js").Sheet} */
let sheet = { chapters: [], meanings: {}, slots: [] };
let most = TILES;

/**
 * @param {Slot} slot
 * @param {string} hue
 * @param {string} metric
 */
function tile(slot, hue, metric) {
  const { number, id, key, tags, title, note } = slot;
  const { name, units } = sheet.chapters[slot.chapter];
  const value = valueOf(slot, metric);
  const unit = metric === "depth" && value !== undefined ? element("small", {}, ` ${units[Number(value !== 1)]}`) : "";
  const caption = element("p", {}, element("span", {}, String(number)), element("b", {}, value === undefined ? "–" : value.toLocaleString("en"), unit));
  const picture = id ? element("img", { loading: "lazy", alt: "", src: `/pictures/${encodeURIComponent(id)}` }) : "";
  const hint = [name, title, id, note].filter(Boolean).join(" · ");
  const labels = tags.filter((tag) => !["locked", "rejected"].includes(tag));
  const link = element("a", { href: `/slot/${number}`, title: hint }, caption, element("div", {}, picture, element("em", {}, labels.join(", "))));
  const toggles = [["lock", "locked", "Lock"], ["reject", "rejected", "Reject"]].map(([change, tag, label]) =>
    element("button", { type: "button", "data-change": change, "aria-pressed": String(tags.includes(tag)) }, label)
  );
  const attributes = { id: `slot-${number}`, class: ["card", hue, ...tags].join(" "), "data-key": key };
  return element("li", attributes, link, element("footer", {}, ...(id ? toggles : [])));
}

function show() {
  const query = /** @type {import("./query.js").Query} */ (Object.fromEntries(new FormData(form)));
  const slots = select(sheet, query);
  const { of } = hues(sheet);
  const metric = query.sort === "number" ? shownMetric.value : query.sort;
  drawCurve(sheet, shownMetric.value, new Set(slots));
  byId("tiles").replaceChildren(...slots.slice(0, most).map((slot) => tile(slot, of[slot.chapter], metric)));
  byId("more").hidden = slots.length <= most;
  const counts = CHANGES.map((tag) => `${sheet.slots.filter((slot) => slot.tags.includes(tag)).length} ${tag}`);
  const changes = counts.filter((count) => !count.startsWith("0 "));
  byId("count").textContent = [`${slots.length} of ${sheet.slots.length} slots, with their ${inWords(metric)}`, ...changes].join(" · ");
  // The way back from a slot then leads to the same sheet.
  sessionStorage.setItem("levelmill.sheet", JSON.stringify({ ...query, shown: shownMetric.value }));
}

function fillMenus() {
  const names = new Set(["depth"]);
  sheet.slots.forEach((slot) => Object.keys(slot.values).forEach((name) => names.add(name)));
  for (const menu of [shownMetric, field("sort"), field("metric")]) {
    menu.append(...[...names].map((name) => element("option", { value: name, title: sheet.meanings[name] || "" }, inWords(name))));
  }
  field("chapter").append(...sheet.chapters.map(({ name }, at) => element("option", { value: String(at) }, name)));
  for (const [name, value] of Object.entries(JSON.parse(sessionStorage.getItem("levelmill.sheet") || "{}"))) {
    const control = name === "shown" ? shownMetric : field(name);
    const isOffered = !(control instanceof HTMLSelectElement) || [...control.options].some((it) => it.value === value);
    if (control && isOffered) control.value = value;
  }
}

/** @param {() => Promise<unknown>} work */
async function busy(work) {
  byId("sheet").setAttribute("aria-busy", "true");
  await work().catch(fail);
  byId("sheet").setAttribute("aria-busy", "false");
}

async function refresh() {
  sheet = await get("/api/sheet");
  if (shownMetric.length === 0) fillMenus();
  for (const { number, tags } of document.getElementById("playtest") ? sheet.slots : []) {
    const row = document.getElementById(`played-${number}`);
    if (row) row.querySelectorAll("button").forEach((it) => it.setAttribute("aria-pressed", String(tags.includes("rejected"))));
  }
  show();
}

async function save() {
  const [panel, button] = [byId("saved"), byId("save")];
  panel.hidden = false;
  panel.replaceChildren("Proving every level of the next edition…");
  button.toggleAttribute("disabled", true);
  try {
    /** @type {{ folder: string, command: string, open: number, notes: string[], summary: string }} */
    const { folder, command, open, notes, summary } = await write("/api/save", null);
    const next = open ? `This finds the ${open === 1 ? "level" : `${open} levels`} that it still lacks:` : "It has every level. This makes it again, with the same bytes:";
    panel.replaceChildren(
      element("p", {}, element("strong", {}, "Saved in ", element("bdi", {}, folder), ":"), ` ${summary}.`),
      ...notes.map((note) => element("p", { class: "note warn" }, note)),
      element("p", {}, next),
      element("code", { id: "command" }, command)
    );
  } catch (error) {
    panel.replaceChildren(element("strong", {}, "Nothing was saved."), element("pre", {}, causeOf(error)));
  }
  button.toggleAttribute("disabled", false);
}

byId("sheet").addEventListener("click", ({ target }) => {
  const item = target instanceof HTMLButtonElement && target.closest("[data-key]");
  if (!(item instanceof HTMLElement && target instanceof HTMLButtonElement)) return;
  const [change, isOn] = [target.dataset.change, target.getAttribute("aria-pressed") !== "true"];
  busy(async () => {
    await mark([item.dataset.key || ""], change === "lock" ? { lock: isOn } : { reject: isOn });
    await refresh();
    const again = document.querySelector(`#${item.id} [data-change="${change}"]`);
    if (again instanceof HTMLElement) again.focus({ preventScroll: true });
  });
});
form.addEventListener("input", show);
form.addEventListener("submit", (event) => event.preventDefault());
shownMetric.addEventListener("input", show);
byId("more").addEventListener("click", () => {
  most += TILES;
  show();
});
byId("save").addEventListener("click", () => busy(save));
addEventListener("pageshow", ({ persisted }) => persisted && busy(refresh));

busy(async () => {
  await refresh();
  const wanted = document.getElementById(location.hash.slice(1));
  if (wanted) wanted.scrollIntoView({ block: "center" });
});
