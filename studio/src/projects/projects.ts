import { loadExample } from "../examples.ts";
import type { Studio } from "../studio.ts";

export async function mountProjects(parent: HTMLElement, studio: Studio): Promise<void> {
  const address = new URLSearchParams(location.hash.slice(1));
  const run = address.has("seed") ? { seed: Number(address.get("seed")) } : {};
  await studio.open(await loadExample(address.get("example") ?? "maze"), run, address.has("paused"));
}
