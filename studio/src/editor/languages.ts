// Colours assembly and BASIC. The words come from words.json, which tools/highlighting.py gives.

import { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import type { Extension, Text } from "@codemirror/state";
import { Tag, tagHighlighter } from "@lezer/highlight";

type Tables = Record<string, string[]>;

/** The first pattern that fits gives a token's kind. A `word` is looked up in the tables. */
const SYNTAX = {
  assembly: {
    comment: ";",
    patterns: [
      ["comment", /^;.*/],
      ["literal", /^(?:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\x..|\\.)'|\d[\w.]*)/u],
      ["picture", /^\((?=[^();]*--)[^();]*\)/],
      ["label", /^[\w@$.]+:/],
      ["word", /^[\w@$.]+/],
    ],
  },
  basic: {
    comment: "'",
    patterns: [
      ["comment", /^(?:'|REM(?![\w$])).*/i],
      ["literal", /^(?:"[^"]*"?|\.?\d[\d.]*|&H[\dA-F]+|&B[01]+)/i],
      ["label", /^@\w+/],
      ["word", /^\w+\$?/],
    ],
  },
} as const;

/** The colour of each table's words. */
const KINDS: Record<string, string> = {
  directives: "keyword",
  control: "keyword",
  operators: "keyword",
  instructions: "instruction",
  statements: "instruction",
  services: "hardware",
  registers: "hardware",
  functions: "hardware",
  variables: "hardware",
};

const tokenTable = Object.fromEntries(
  ["comment", "literal", "picture", "label", ...Object.values(KINDS)].map((kind) => [`is-${kind}`, Tag.define()]),
);
const colours = syntaxHighlighting(tagHighlighter(Object.entries(tokenTable).map(([name, tag]) => ({ tag, class: name }))));

function define(name: keyof typeof SYNTAX, tables: Tables): Extension {
  const kinds = new Map<string, string>();
  for (const [table, words] of Object.entries(tables).reverse()) {
    for (const word of words) kinds.set(word.toLowerCase(), KINDS[table]);
  }
  // The assembler's `2dup` begins like a number, so the tables are asked first.
  const language = StreamLanguage.define({
    tokenTable,
    languageData: { commentTokens: { line: SYNTAX[name].comment }, wordChars: "@$" },
    token(stream) {
      const found = SYNTAX[name].patterns.find(([, pattern]) => stream.match(pattern));
      if (!found) stream.next();
      const kind = kinds.get(stream.current().toLowerCase()) ?? found?.[0];
      return kind && kind !== "word" ? `is-${kind}` : null;
    },
  });
  return [language, colours];
}

let languages = { assembly: define("assembly", {}), basic: define("basic", {}) };

export async function loadWords(): Promise<void> {
  const response = await fetch("words.json");
  if (!response.ok) throw new Error("words.json could not be loaded");
  const words = (await response.json()) as Record<keyof typeof SYNTAX, Tables>;
  languages = { assembly: define("assembly", words.assembly), basic: define("basic", words.basic) };
}

export function isSource(name: string): boolean {
  return /\.(asm|bas)$/i.test(name);
}

export function languageFor(name: string): Extension {
  if (!isSource(name)) return [];
  return /\.bas$/i.test(name) ? languages.basic : languages.assembly;
}

/** The line of the first label with a stack picture, or of the comment above it. */
export function firstRoutine(doc: Text): number {
  const lines = doc.toJSON();
  let index = lines.findIndex((line) => /^[\w@$.]+:\s*\([^();]*--/.test(line));
  while (index > 0 && lines[index - 1].startsWith(";")) index--;
  return Math.max(index, 0) + 1;
}
