// Projects in localStorage, whose writes are done before the next key, or the tab's end, can come.
//
// A record is never written twice. Each save makes a new one, and then removes the one that it
// began from. So tabs cannot overwrite each other, even in the same instant, and need no lock.

import type { Project } from "../protocol.ts";
import { asInteger, asText, NewerFormat, parseVersioned, projectFields, readProject } from "../share/fields.ts";

const PREFIX = "retrovm.project.";
const VERSION = 1;

export interface Work {
  name: string;
  project: Project;
  /** The example that it began as. */
  example: string | null;
  /** The record that it was last read from or saved as. */
  key: string | null;
}

export interface Stored {
  /** The latest comes first. */
  works: Work[];
  unreadable: { json: string; isNewer: boolean }[];
}

export function readAll(): Stored {
  const found = [];
  const unreadable = [];
  for (const [key, json] of records()) {
    try {
      const fields = parseVersioned(json, VERSION);
      const example = fields.example === null ? null : asText(fields.example, "its example");
      const work = { name: asText(fields.name, "its name"), project: readProject(fields), example, key };
      found.push({ work, savedAt: asInteger(fields.savedAt, "its time") });
    } catch (error) {
      unreadable.push({ json, isNewer: error instanceof NewerFormat });
    }
  }
  return { works: found.sort((a, b) => b.savedAt - a.savedAt).map(({ work }) => work), unreadable };
}

function records(): [key: string, json: string][] {
  try {
    return Object.entries<string>(localStorage).filter(([key]) => key.startsWith(PREFIX));
  } catch {
    return []; // Storage is refused, which the first save will say.
  }
}

/** Whether another tab has saved or deleted it since this one last read or saved it. */
export function isSuperseded({ key }: Work): boolean {
  return key !== null && localStorage.getItem(key) === null;
}

/** Throws if storage is refused or full, and the earlier record is then still there. */
export function write(work: Work): void {
  const { name, example, project } = work;
  const key = PREFIX + crypto.getRandomValues(new BigUint64Array(1)).join();
  const fields = { version: VERSION, name, example, savedAt: Date.now(), ...projectFields(project) };
  localStorage.setItem(key, JSON.stringify(fields));
  remove(work);
  work.key = key;
}

export function remove({ key }: Work): void {
  if (key !== null) localStorage.removeItem(key);
}
