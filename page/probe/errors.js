/**
 * An error in words, with the file and line of its innermost frame.
 * @param {unknown} error
 */
export function describeError(error) {
  const place = error instanceof Error ? /([^/\s]+:\d+):\d+\)?$/m.exec(error.stack ?? "") : null;
  return place ? `${error} (at ${place[1]})` : String(error);
}
