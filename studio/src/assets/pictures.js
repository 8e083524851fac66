// Draws the report's later pictures as they come near the screen. Until then each is the text of a
// <noscript>, so a browser without scripts shows them too.

/** @param {Element} card */
function draw(card) {
  const waiting = card.querySelector("noscript");
  if (waiting) waiting.outerHTML = waiting.textContent || "";
  observer.unobserve(card);
}

const cards = [...document.querySelectorAll(".level")].filter((card) => card.querySelector("noscript"));
const observer = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach((entry) => draw(entry.target)),
  { rootMargin: "1200px" }
);
cards.forEach((card) => observer.observe(card));
addEventListener("beforeprint", () => cards.forEach(draw));

export {};
