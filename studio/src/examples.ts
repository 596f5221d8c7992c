// The bundled ROMs, examples and lessons, which the build lays out in examples/.

import type { Project } from "./protocol.ts";

export interface Example {
  name: string;
  title: string;
  group: "rom" | "example" | "lesson";
  main: string;
  /** Each is at examples/NAME/PATH. */
  files: { path: string; isText: boolean }[];
}

async function download(path: string): Promise<Response> {
  const response = await fetch(`examples/${path}`);
  if (!response.ok) throw new Error(`${path} could not be loaded`);
  return response;
}

let examples: Promise<Example[]> | undefined;

export function listExamples(): Promise<Example[]> {
  return (examples ??= download("index.json").then((response) => response.json() as Promise<Example[]>));
}

export async function loadExample(name: string): Promise<Project> {
  const example = (await listExamples()).find((each) => each.name === name);
  if (!example) throw new Error(`There is no example called "${name}".`);
  const files = example.files.map(async ({ path, isText }) => {
    const response = await download(`${name}/${path}`);
    return [path, isText ? await response.text() : new Uint8Array(await response.arrayBuffer())] as const;
  });
  return { files: Object.fromEntries(await Promise.all(files)), main: example.main };
}

/** These words are all that a teacher needs to make a lesson. */
export function isLesson({ files, main }: Project): boolean {
  const source = files[main];
  return typeof source === "string" && source.includes("; YOUR TURN");
}
