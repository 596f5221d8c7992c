// Finds the page's elements, and writes on them in the console's font.

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} selector */
export function elements(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/** @param {string} id */
export function dialog(id) {
  return /** @type {HTMLDialogElement} */ (element(id));
}

/** @param {string} id */
export function readJson(id) {
  return JSON.parse(element(id).textContent ?? "");
}

export const GLYPH = 8;

/**
 * @typedef {object} Charset
 * @property {Record<string, string>} glyphs A byte a row, in hexadecimal, with bit 0 on the left.
 * @property {Record<string, number[]>} typed The console's keys for each character that types.
 */

/** @type {Charset} */
export const CHARSET = readJson("font");

/**
 * A picture of the text in the console's font, or the text itself if the font lacks some of it.
 * @param {string} text
 */
export function lettering(text) {
  const glyphs = [...text].map((character) => CHARSET.glyphs[character]);
  if (!text || !glyphs.every(Boolean)) return new Text(text);
  let outline = "";
  glyphs.forEach((glyph, column) => {
    for (let y = 0; y < GLYPH; y++) {
      const row = parseInt(glyph.slice(2 * y, 2 * y + 2), 16);
      for (let x = 0; x < GLYPH; x++) {
        if (row & (1 << x)) outline += `M${column * GLYPH + x} ${y}h1v1h-1z`;
      }
    }
  });
  const holder = document.createElement("div");
  holder.innerHTML = `<svg role="img" width="${glyphs.length * GLYPH}" height="${GLYPH}">
    <desc></desc><path d="${outline}"/></svg>`;
  const picture = holder.children[0];
  picture.children[0].textContent = text;
  picture.setAttribute("aria-label", text);
  return picture;
}
