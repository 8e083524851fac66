// Talks to the server that keeps the designer's marks.

import { causeOf } from "./dom.js";

/**
 * @typedef {{ token: string, rejects: string[], problem: string | null }} Marks
 * @typedef {{ reject: boolean } | { lock: boolean } | { note: string } | { choose: string }} Change
 */

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
async function ask(path, options = {}) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is levelmill view still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {string} path */
export const get = (path) => ask(path);

/**
 * @param {string} path
 * @param {unknown} body
 * @param {AbortSignal} [signal] which stops the server's search too
 */
export const post = (path, body, signal, token = "") =>
  ask(path, {
    method: "POST",
    headers: { "content-type": "application/json", "x-levelmill-token": token },
    body: JSON.stringify(body),
    signal,
  });

/** @type {Promise<Marks>} Changes go one at a time, in the order in which they were made. */
let latest = get("/api/marks");

/** @returns {Promise<Marks>} */
export const marks = () => latest.then(() => get("/api/marks"));

/**
 * @param {string} path
 * @param {unknown} body
 */
export function write(path, body) {
  const before = latest.catch(() => get("/api/marks"));
  const answer = before.then(({ token }) => post(path, body, undefined, token));
  // After a failure the token is asked for again, since the server may have been restarted.
  latest = answer.then(
    () => before,
    () => get("/api/marks")
  );
  latest.catch(() => {});
  return answer;
}

/**
 * @param {string[]} slots their keys
 * @param {Change} change
 */
export async function mark(slots, change) {
  const { problem } = /** @type {Marks} */ (await write("/api/marks", { slots, change }));
  showProblem(problem && `${problem}. Your marks last only until view stops.`);
}

/** @param {string | null} text */
export function showProblem(text) {
  const problem = document.getElementById("problem");
  if (!problem) return;
  problem.textContent = text;
  problem.hidden = !text;
}

/** @param {unknown} error */
export const fail = (error) => showProblem(causeOf(error));
