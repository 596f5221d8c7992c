// Starts Python, and answers the page's calls in the order in which they came.

import type * as Pyodide from "pyodide";
import type { PyProxy } from "pyodide/ffi";

export interface Request {
  name: string;
  parameters: unknown[];
}

export type Reply = { result: unknown } | { error: string };

/** See python/bridge.py. */
type Bridge = (name: string, json: string, blobs: Uint8Array[]) => [json: string, blobs: Uint8Array[]];

const BYTES = "\0bytes";
const HOME = "/studio";
const FOLDER = new URL("../python/", location.href).href;

async function download(name: string): Promise<ArrayBuffer> {
  const response = await fetch(FOLDER + name);
  if (!response.ok) throw new Error(`${name} could not be loaded`);
  return response.arrayBuffer();
}

async function loadPython(): Promise<Pyodide.PyodideAPI> {
  const { loadPyodide } = (await import(/* @vite-ignore */ `${FOLDER}pyodide.mjs`)) as typeof Pyodide;
  return loadPyodide({ indexURL: FOLDER, env: { RETROVM_HOME: `${HOME}/home` } });
}

async function start(): Promise<Bridge> {
  const [python, archive] = await Promise.all([loadPython(), download("package.zip")]);
  python.unpackArchive(archive, "zip", { extractDir: HOME });
  python.runPython(`import sys; sys.path.insert(0, "${HOME}")`);
  const answer = python.runPython("from bridge import answer; answer") as (...values: unknown[]) => PyProxy;
  return (name, json, blobs) => {
    const given = python.toPy(blobs) as PyProxy;
    const reply = answer(name, json, given);
    const converted = reply.toJs() as ReturnType<Bridge>;
    given.destroy();
    reply.destroy();
    return converted;
  };
}

function reply(bridge: Bridge, { name, parameters }: Request): void {
  const given: Uint8Array[] = [];
  const put = (_: string, value: unknown) => (value instanceof Uint8Array ? { [BYTES]: given.push(value) - 1 } : value);
  const [json, blobs] = bridge(name, JSON.stringify(parameters, put), given);
  const take = (_: string, value: { [BYTES]?: number } | null) => blobs[value?.[BYTES] ?? -1] ?? value;
  postMessage(JSON.parse(json, take), { transfer: blobs.map((blob) => blob.buffer) });
}

function explain(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const started = start().catch((error: unknown) => `The Studio could not start: ${explain(error)}`);

addEventListener("message", ({ data }: MessageEvent<Request>) => {
  void started.then((bridge) => {
    try {
      if (typeof bridge === "string") postMessage({ error: bridge } satisfies Reply);
      else reply(bridge, data);
    } catch (error) {
      postMessage({ error: `Python has stopped, so reload the page: ${explain(error)}` } satisfies Reply);
    }
  });
});
