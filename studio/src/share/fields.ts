// A project as JSON, for storage and for links, and the checks that read such JSON back.

import type { Project } from "../protocol.ts";

/** Data that a later release wrote, as opposed to data that is damaged. */
export class NewerFormat extends Error {}

export function check(isGood: boolean, what: string): asserts isGood {
  if (!isGood) throw new Error(`${what} is not valid`);
}

export function asObject(value: unknown, what: string): Record<string, unknown> {
  check(typeof value === "object" && value !== null && !Array.isArray(value), what);
  return value as Record<string, unknown>;
}

export function asList(value: unknown, what: string, longest = Infinity): unknown[] {
  check(Array.isArray(value) && value.length <= longest, what);
  return value as unknown[];
}

export function asText(value: unknown, what: string, longest = Infinity): string {
  check(typeof value === "string" && value.length <= longest, what);
  return value;
}

export function asInteger(value: unknown, what: string, most = Number.MAX_SAFE_INTEGER): number {
  check(typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most, what);
  return value;
}

export function parseVersioned(json: string, version: number): Record<string, unknown> {
  const fields = asObject(JSON.parse(json), "its content");
  if (asInteger(fields.version, "its version") > version) throw new NewerFormat();
  check(fields.version === version, "its version");
  return fields;
}

export function toBase64(bytes: Uint8Array): string {
  let binary = "";
  // A call takes only so many arguments.
  for (let at = 0; at < bytes.length; at += 8192) binary += String.fromCharCode(...bytes.subarray(at, at + 8192));
  return btoa(binary);
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
}

export function projectFields({ files, main }: Project): object {
  const list = Object.entries(files).map(([path, content]) =>
    typeof content === "string" ? { path, text: content } : { path, base64: toBase64(content) },
  );
  return { main, files: list };
}

export function readProject(fields: Record<string, unknown>): Project {
  const entries = asList(fields.files, "its list of files").map((each) => {
    const { path, text, base64 } = asObject(each, "a file");
    const content = text === undefined ? fromBase64(asText(base64, "a file")) : asText(text, "a file");
    return [asText(path, "a file's name"), content] as const;
  });
  // Unlike an assignment, this takes `__proto__` as a name like any other.
  const files = Object.fromEntries(entries);
  check(Object.keys(files).length === entries.length, "its list of files");
  return { files, main: asText(fields.main, "its main file") };
}
