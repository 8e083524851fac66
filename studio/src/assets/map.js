// Fetches the picture of the level's map, and marks on it where the game stands.

import { byId } from "./dom.js";

const chart = byId("chart");
/** @type {import("./site/rules.js").GameView | null} */
let latest = null;

/** @param {string} level */
export async function loadMap(level) {
  try {
    const response = await fetch(`/api/levels/${level}/map`, { method: "POST" });
    if (!response.ok) throw new Error(await response.text());
    chart.innerHTML = await response.text();
    if (latest) markMap(latest);
    // Once the mark is in its first place, it glides to the next.
    chart.getBoundingClientRect();
    chart.classList.add("ready");
  } catch (error) {
    chart.textContent = `There is no map: ${error instanceof Error ? error.message : error}`;
  }
}

/** @param {import("./site/rules.js").GameView} view */
export function markMap(view) {
  latest = view;
  const here = chart.querySelector("#here");
  if (!(here instanceof SVGElement)) return;
  const { kind, left = 0 } = view.outlook;
  const place =
    chart.querySelector(`[data-spot="${view.spot}"]`) ||
    (kind === "lost" && chart.querySelector("[data-lost]")) ||
    ((kind === "exactly" || kind === "solved") && chart.querySelector(`[data-distance="${left}"]`));
  here.setAttribute("visibility", place ? "visible" : "hidden");
  if (place instanceof SVGGraphicsElement) {
    const { x, y, width, height } = place.getBBox();
    // Off the solution, the mark stands higher up its bar.
    const share = place.hasAttribute("data-distance") ? 0.2 : 0.5;
    here.style.transform = `translate(${x + width / 2}px, ${y + height * share}px)`;
  }
}
