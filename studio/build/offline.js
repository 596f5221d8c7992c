// Writes the service worker, with the list of the files that it is to keep.

import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";

const NAME = "service-worker.js";

function hashOf(content) {
  return `sha256-${createHash("sha256").update(content).digest("base64")}`;
}

export function writeServiceWorker(folder) {
  const paths = readdirSync(folder, { recursive: true })
    .filter((path) => path !== NAME && statSync(join(folder, path)).isFile())
    .sort();
  const entries = paths.map((path) => [path.replaceAll(sep, "/"), hashOf(readFileSync(join(folder, path)))]);
  const files = JSON.stringify(Object.fromEntries(entries), null, 2);
  const code = readFileSync(join(import.meta.dirname, NAME), "utf8");
  writeFileSync(join(folder, NAME), `const VERSION = "${hashOf(files + code)}";\nconst FILES = ${files};\n\n${code}`);
}

/** A plugin for Vite. It runs last, when every other file is in its place. */
export function offline() {
  return { name: "offline", writeBundle: { order: "post", handler: ({ dir }) => writeServiceWorker(dir) } };
}
