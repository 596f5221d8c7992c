// Tells retrovm's sources from the many other languages that use .asm and .bas.

import { extname } from "node:path";

export const ASSEMBLY = "retrovm-asm";
export const BASIC = "retrovm-basic";

// Only the start of a text is searched, so that a huge one costs no time.
const SEARCHED_CHARACTERS = 20_000;

/** @type {Record<string, RegExp[]>} */
const SIGNS = {
  [ASSEMBLY]: [
    /;.*\bretrovm\b/i,
    /^[\w.]+:[ \t]*\([\w ]*--[\w ]*\)/m, // a label with a stack effect
    /^\.include[ \t]+"(art|console|log|widgets|world)\.asm"/im,
    /^\.(clock[ \t]+\d|buffer[ \t]+\w+,|param[ \t]+\w+[ \t]*=|sprites[ \t])/im,
  ],
  [BASIC]: [
    /'.*\bretrovm\b/i,
    /\b(GOTO|GOSUB|RESTORE)[ \t]*@\w/i,
    /(^|:)[ \t]*(ACLS|PNLTYPE|SPSET|SPOFS|BGPUT|BGOFS|BGMPLAY|GPSET|GFILL)\b/im,
  ],
};

/** The language that a file would have, if it were retrovm's. @param {string} path */
export function languageBySuffix(path) {
  return { ".asm": ASSEMBLY, ".bas": BASIC }[extname(path).toLowerCase()];
}

/** @param {string} language @param {string} text */
export function looksLike(language, text) {
  const start = text.slice(0, SEARCHED_CHARACTERS);
  return SIGNS[language].some((sign) => sign.test(start));
}

/** @param {string} language */
export function isOurs(language) {
  return language === ASSEMBLY || language === BASIC;
}
