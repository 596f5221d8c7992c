// The buttons that run and step the machine.

import { make } from "../dom.ts";
import { showError } from "../notices.ts";
import type { Studio } from "../studio.ts";
import { type Command, PLAY, RESTART, SLOW, STEPS, isRunning, keyName } from "./commands.ts";

const WORDS_PER_SECOND = [1, 3, 10, 30];

export function makeTransport(studio: Studio, extra: HTMLElement): HTMLElement {
  function button(command: Command, className: string, text?: string): HTMLButtonElement {
    const title = `${command.name} (${keyName(command.keys[0])})`;
    const onclick = () => void command.run(studio).catch(showError);
    return make("button", { className, title, onclick, ariaLabel: text ? null : command.name }, text ?? "");
  }

  const restart = button(RESTART, "", "Restart");
  const play = button(PLAY, "primary play", "Play");
  const slow = button(SLOW, "", "Slow");
  const speed = make(
    "select",
    { ariaLabel: "Words a second in slow motion", title: "Words a second in slow motion" },
    ...WORDS_PER_SECOND.map((words) => new Option(`${words}/s`, String(words), false, words === studio.runner.wordsPerSecond)),
  );
  speed.onchange = () => (studio.runner.wordsPerSecond = Number(speed.value));
  const steps = STEPS.map(({ step, back, forward }) =>
    make("div", { className: "step" }, button(back, "back"), make("span", { ariaHidden: "true" }, step), button(forward, "forward")),
  );
  const transport = make(
    "div",
    { id: "transport", role: "group", ariaLabel: "Transport" },
    make("div", {}, restart, play, slow, speed, extra),
    make("div", {}, ...steps),
  );

  function show(): void {
    play.textContent = studio.mode === "moving" ? "Stop" : isRunning(studio) ? "Pause" : "Play";
    slow.ariaPressed = String(studio.mode === "slow");
    for (const each of transport.querySelectorAll("button")) each.disabled = each !== play && !studio.builtProject;
  }

  for (const event of ["mode", "build", "project"] as const) studio.on(event, show);
  show();
  return transport;
}
