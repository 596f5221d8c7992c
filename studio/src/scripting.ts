// `window.retrovm`, through which a script plays the program as it would on an exported page.

import type { Handheld } from "./handheld/frame.ts";
import type { Controls, Files } from "./protocol.ts";
import type { Follow } from "./runner.ts";
import type { Studio } from "./studio.ts";

const NO_CONTROLS: Controls = { buttons: 0, touch: null, typed: [] };
const FRAMES_AT_ONCE = 60;

export async function offerScripting(studio: Studio, handheld: Handheld, address: URLSearchParams): Promise<void> {
  const { engine, runner } = studio;

  /** Each call waits for those before it, and needs a program. */
  async function inTurn<Answer>(work: (follow: Follow) => Promise<Answer>): Promise<Answer> {
    const answers: Answer[] = [];
    await runner.inTurn(async (follow) => {
      if (!studio.builtProject) throw new Error("no program has been built");
      answers.push(await work(follow));
    });
    if (answers.length === 0) throw new Error("another project has been opened");
    return answers[0];
  }

  const retrovm = {
    press: (button: string, frames = 1) => inTurn(() => engine.press(button, frames)),
    touch: (x: number, y: number, frames = 1) => inTurn(() => engine.touch(x, y, frames)),
    type: (text: string) => inTurn(() => engine.type(text)),
    rom: () => inTurn(() => engine.rom()),
    pixels: () => inTurn(() => Promise.resolve(handheld.pixels())),

    run: (frames: number) =>
      inTurn(async (follow) => {
        if (!Number.isInteger(frames) || frames < 0) throw new RangeError("the number of frames must be a whole number from 0");
        for (let left = frames; left > 0 && !studio.moment?.ending; left -= FRAMES_AT_ONCE) {
          await follow(engine.play(Array<Controls>(Math.min(left, FRAMES_AT_ONCE)).fill(NO_CONTROLS)));
          if (studio.moment?.isAtBreakpoint) break;
        }
        return engine.report();
      }),

    async open(files: Files, main: string): Promise<void> {
      const run = address.get("seed") ? { seed: Number(address.get("seed")) } : {};
      await studio.open({ files: { ...files }, main }, run, address.has("paused"));
      if (studio.build?.isGood) return;
      const errors = studio.build?.problems.filter(({ severity }) => severity === "error");
      const lines = errors?.map(({ file, line, message }) => `${file}:${line}: ${message}`);
      throw new Error(lines?.join("\n") ?? "another project has been opened");
    },
  };
  await runner.inTurn(() => Promise.resolve()); // The first project may still be on its way to a moment.
  Object.assign(window, { retrovm });
}
