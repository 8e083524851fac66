// Keeps the page live. The server does all the rendering; this fetches the page again and changes
// only what differs, so that a selection, a tooltip and the scroll position stay.

const PAUSE_MS = 1000;
const PATIENCE_MS = 10000;

/**
 * @param {Node} shown
 * @param {Node} fresh
 */
function isSameThing(shown, fresh) {
  const id = (/** @type {Node} */ node) => (node instanceof Element ? node.id : "");
  return shown.nodeName === fresh.nodeName && id(shown) === id(fresh);
}

/**
 * @param {Element} shown
 * @param {Element} fresh
 */
function copyAttributes(shown, fresh) {
  for (const name of shown.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of Array.from(fresh.attributes)) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
}

/**
 * Makes `shown` equal to `fresh`, from which it may take nodes.
 * @param {Node} shown
 * @param {Node} fresh
 */
function update(shown, fresh) {
  if (shown instanceof Element && fresh instanceof Element) copyAttributes(shown, fresh);
  if (shown.nodeValue !== fresh.nodeValue) shown.nodeValue = fresh.nodeValue;
  const old = Array.from(shown.childNodes);
  const wanted = Array.from(fresh.childNodes);
  wanted.forEach((child, at) => {
    if (at >= old.length) shown.appendChild(child);
    else if (isSameThing(old[at], child)) update(old[at], child);
    else old[at].replaceWith(child);
  });
  old.slice(wanted.length).forEach((child) => child.remove());
}

/**
 * @param {string} words
 * @param {boolean} isLive
 */
function sayContact(words, isLive) {
  const contact = /** @type {HTMLElement} */ (document.getElementById("contact"));
  if (contact.textContent !== words) contact.textContent = words;
  contact.className = isLive ? "tag good" : "tag bad";
  contact.hidden = false;
  document.body.classList.toggle("stale", !isLive);
}

let lastContact = new Date();

/** @returns {Promise<boolean>} Whether to go on. */
async function refresh() {
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  try {
    const reply = await fetch(location.origin + location.pathname, { signal: patience.signal });
    if (reply.status === 401) {
      // Asking again would make the browser prompt every second.
      sayContact("The token was refused; reload to give another", false);
      return false;
    }
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    const [shown, fresh] = [document, page].map((one) => one.querySelector("main"));
    if (!reply.ok || !shown || !fresh) throw new Error(`not the dashboard: ${reply.status}`);
    update(shown, fresh);
    lastContact = new Date();
    sayContact("live", true);
  } catch {
    sayContact(`No answer since ${lastContact.toLocaleTimeString()}; trying again`, false);
  } finally {
    clearTimeout(timer);
  }
  return true;
}

async function keepLive() {
  if (document.hidden || (await refresh())) setTimeout(keepLive, PAUSE_MS);
}

keepLive();
