// Words a fault as the desktop does for a ROM that has no source.

/** @typedef {[start: number, place: string, routine: string, isLibrary: boolean, isHidden: boolean]} PlaceRow */

/**
 * @param {string} cause
 * @param {number[]} calls the faulting instruction, and then each call that led there
 * @param {PlaceRow[]} places in the order of their addresses
 * @param {number} maxCallsShown
 */
export function describeFault(cause, calls, places, maxCallsShown) {
  const rows = calls.map((address) => {
    const row = /** @type {PlaceRow} */ (places.findLast(([start]) => start <= address));
    const [, place, routine, isLibrary, isHidden] = row;
    return { place, routine, isLibrary, isHidden };
  });
  const blamed = rows.find((row) => !row.isLibrary) ?? rows[0];
  const visible = rows.filter((row) => !row.isHidden);
  const shown = visible.length > 0 ? visible : rows;
  const lines = [`${cause} at ${blamed.place}`];
  if (shown.length > 1) {
    for (const [depth, row] of shown.slice(0, maxCallsShown).entries()) {
      lines.push(`  ${depth === 0 ? "in" : "called from"} ${row.routine} (${row.place})`);
    }
  }
  if (shown.length > maxCallsShown) lines.push(`  and ${shown.length - maxCallsShown} more calls`);
  return lines.join("\n");
}
