// The maze as an exported game, which can play while Python is still starting.

import { Host } from "../../../retrovm/web/page/files.js";
import { Machine } from "../../../retrovm/web/page/machine.js";
import { SavedGames } from "../../../retrovm/web/page/saved-games.js";
import { loadExample } from "../examples.ts";
import type { Project, Run } from "../protocol.ts";

interface Game {
  id: string;
  machine: Parameters<typeof Machine.start>[0];
  files: Parameters<typeof Host.open>[0];
}

/** Null unless this is the maze example, unchanged and at its start. */
export async function startPrebuilt(project: Project, run: Partial<Run> & { seed: number }): Promise<Machine | null> {
  if (run.input?.length || run.cycle || run.test || project.main !== "maze.asm") return null;
  const [maze, response] = await Promise.all([loadExample("maze"), fetch("maze.json")]);
  const paths = Object.keys({ ...maze.files, ...project.files });
  if (paths.some((path) => maze.files[path] !== project.files[path])) return null;
  const game = (await response.json()) as Game;
  const host = await Host.open({ ...game.files, canSave: false }, new SavedGames(game.id, null, null, () => {}));
  return Machine.start(game.machine, run.seed, host);
}
