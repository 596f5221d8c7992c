// The maze as an exported game, which can play while Python is still starting.

import { Host } from "../../../retrovm/web/page/files.js";
import { Machine } from "../../../retrovm/web/page/machine.js";
import { SavedGames } from "../../../retrovm/web/page/saved-games.js";
import type { Project, Run } from "../protocol.ts";

interface Game {
  id: string;
  source: string;
  machine: Parameters<typeof Machine.start>[0];
  files: Parameters<typeof Host.open>[0];
}

/** Null unless this is the maze example, unchanged and at its start. */
export async function startPrebuilt(project: Project, run: Partial<Run> & { seed: number }): Promise<Machine | null> {
  if (run.input?.length || run.frame || run.cycle || run.test || project.main !== "maze.asm") return null;
  const game = (await (await fetch("maze.json")).json()) as Game;
  if (Object.keys(project.files).length > 1 || project.files[project.main] !== game.source) return null;
  const host = await Host.open({ ...game.files, canSave: false }, new SavedGames(game.id, null, null, () => {}));
  return Machine.start(game.machine, run.seed, host);
}
