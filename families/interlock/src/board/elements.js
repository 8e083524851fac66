// The elements round the canvas. A board brings its own styles, since the page has none for it.

import { INK } from "./painter.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {Partial<CSSStyleDeclaration>} style
 */
export function append(parent, tag, style) {
  const element = parent.appendChild(document.createElement(tag));
  Object.assign(element.style, style);
  return element;
}

/** @type {(parent: Element, text: string, label: string, press: () => void) => HTMLButtonElement} */
export function button(parent, text, label, press) {
  const element = append(parent, "button", {
    minWidth: "40px",
    height: "40px",
    padding: "0 10px",
    border: `2px solid ${INK}`,
    borderRadius: "10px",
    background: "#fff",
    color: INK,
    font: "700 15px system-ui, sans-serif",
    cursor: "pointer",
  });
  Object.assign(element, { type: "button", textContent: text, title: label });
  element.setAttribute("aria-label", label);
  element.addEventListener("click", press);
  return element;
}
