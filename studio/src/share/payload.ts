// What a link and a project's file both hold: gzipped JSON, whose checksum shows any cut or damage.
// A link has it in base64url. It may be a stranger's, so every field is checked.

import type { Controls, Project, Run } from "../protocol.ts";
import { asInteger, asList, asObject, asText, check, fromBase64, NewerFormat } from "./fields.ts";
import { parseVersioned, projectFields, readProject, toBase64 } from "./fields.ts";

export interface Shared {
  name: string;
  project: Project;
  /** With a run, it opens paused at that run's moment. Without, it plays from the start. */
  run: Run | null;
}

export const FILE_SUFFIX = ".retrovm";
export const LONGEST_NAME = 80;
export const MAX_SEED = 2 ** 32 - 1;
const VERSION = 1;
const MAX_MEGABYTES = 24;
const MAX_BYTES = MAX_MEGABYTES * 2 ** 20;
const MAX_FILES = 1000;
const LONGEST_PATH = 255;
const MAX_FRAMES = 2 ** 31 - 1;

export async function pack({ name, project, run }: Shared): Promise<Uint8Array<ArrayBuffer>> {
  const json = new Blob([JSON.stringify({ version: VERSION, name, ...projectFields(project), run })]);
  if (json.size > MAX_BYTES) throw new Error(`This is over ${MAX_MEGABYTES} MB, so only a zip can hold it.`);
  return new Uint8Array(await new Response(json.stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer());
}

export function toLinkData(payload: Uint8Array): string {
  return toBase64(payload).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function readLink(data: string): Promise<Shared> {
  return unpack("link", () => new Blob([fromBase64(data.replaceAll("-", "+").replaceAll("_", "/"))]));
}

export function readFile(file: Blob): Promise<Shared> {
  return unpack("file", () => file);
}

async function unpack(kind: string, payload: () => Blob): Promise<Shared> {
  const refusal = (reason: string) => new Error(`This ${kind} was not opened. ${reason}`);
  let json;
  try {
    json = await inflate(payload());
  } catch {
    throw refusal("It is cut short or damaged. Ask for it again, whole.");
  }
  if (json === null) throw refusal(`It holds more than the limit of ${MAX_MEGABYTES} MB.`);
  try {
    return readShared(parseVersioned(json, VERSION));
  } catch (error) {
    if (error instanceof NewerFormat) throw refusal("It was made by a newer release of the Studio.");
    // The browser's own messages quote the stranger's text.
    const isOurs = error instanceof Error && error.name === "Error";
    throw refusal(`It is malformed: ${isOurs ? error.message : "its content is not valid"}.`);
  }
}

/** Gives null as soon as the text passes the limit. */
async function inflate(payload: Blob): Promise<string | null> {
  // A browser inflates each piece whole, and a piece can grow a thousandfold.
  let at = 0;
  const pieces = new ReadableStream<BufferSource>({
    async pull(controller) {
      if (at >= payload.size) controller.close();
      else controller.enqueue(await payload.slice(at, (at += 16384)).arrayBuffer());
    },
  });
  const reader = pieces.pipeThrough(new DecompressionStream("gzip")).getReader();
  const parts = [];
  let size = 0;
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MAX_BYTES) return reader.cancel().then(() => null);
    parts.push(part.value);
  }
  return new Blob(parts).text();
}

function readShared(fields: Record<string, unknown>): Shared {
  asList(fields.files, "its list of files", MAX_FILES);
  const project = readProject(fields);
  for (const path of Object.keys(project.files)) check(isInsideProject(path), "a file's name");
  check(Object.hasOwn(project.files, project.main), "its main file");
  const name = asText(fields.name, "its name", LONGEST_NAME).trim();
  check(name !== "", "its name");
  return { name, project, run: fields.run === null ? null : readRun(asObject(fields.run, "its run")) };
}

function isInsideProject(path: string): boolean {
  const hasPlainParts = path.split("/").every((part) => !["", ".", ".."].includes(part));
  return hasPlainParts && path.length <= LONGEST_PATH && !/[\\\p{Cc}]/u.test(path);
}

function readRun(fields: Record<string, unknown>): Run {
  const date = asText(fields.date, "its date");
  // A day that does not exist, such as February 30, comes back as another.
  check(/^[1-8]\d{3}-/.test(date) && new Date(`${date}Z`).toJSON() === `${date}.000Z`, "its date");
  let earliest = 0;
  const input = asList(fields.input, "its input").map((each): [number, Controls] => {
    const [first, controls] = asList(each, "its input", 2);
    const frame = asInteger(first, "its input", MAX_FRAMES);
    check(frame >= earliest, "the order of its input");
    earliest = frame + 1;
    return [frame, readControls(asObject(controls, "its input"))];
  });
  const pixel = fields.pixel ? asList(fields.pixel, "its pixel", 2) : null;
  return {
    seed: asInteger(fields.seed, "its seed", MAX_SEED),
    date,
    input,
    frames: asInteger(fields.frames, "its length", MAX_FRAMES),
    frame: asInteger(fields.frame ?? 0, "its moment", MAX_FRAMES),
    cycle: asInteger(fields.cycle, "its moment"),
    pixel: pixel && [asInteger(pixel[0], "its pixel", 255), asInteger(pixel[1], "its pixel", 383)],
    test: fields.test === null ? null : asText(fields.test, "its test", 1000),
  };
}

function readControls({ buttons, touch, typed }: Record<string, unknown>): Controls {
  const point = touch === null ? null : asList(touch, "a touch", 2);
  return {
    buttons: asInteger(buttons, "a button", 0xfff),
    touch: point && [asInteger(point[0], "a touch", 255), asInteger(point[1], "a touch", 191)],
    typed: asList(typed, "its typing").map((key) => asInteger(key, "a key", 256)),
  };
}
