// Dates by the visitor's own calendar, as YYYY-MM-DD.

export function today() {
  const now = new Date();
  const digits = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${now.getFullYear()}-${digits(now.getMonth() + 1)}-${digits(now.getDate())}`;
}

/**
 * @param {string} date
 * @param {Intl.DateTimeFormatOptions} parts
 */
export const inWords = (date, parts) => new Date(`${date}T12:00`).toLocaleDateString(undefined, parts);

/**
 * The days in a row whose puzzle was solved on the day. Today's may still come, and a day with no
 * puzzle breaks nothing.
 * @param {{ date: string, solvedOn: string | undefined }[]} days up to today, the latest first
 */
export function streakOf(days) {
  const counted = days.filter(({ date, solvedOn }) => solvedOn || date !== today());
  const missed = counted.findIndex(({ date, solvedOn }) => !solvedOn || solvedOn > date);
  return missed < 0 ? counted.length : missed;
}
