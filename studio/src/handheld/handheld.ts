// Joins an exported page's body, keys, pointers and speaker to the Studio. It runs in the frame.

import { element } from "../../../retrovm/web/page/dom.js";
import { watchKeyboard } from "../../../retrovm/web/page/keyboard.js";
import { Player } from "../../../retrovm/web/page/player.js";
import { watchPointers } from "../../../retrovm/web/page/pointers.js";
import { connectTools } from "../../../retrovm/web/page/tools.js";
import { View } from "../../../retrovm/web/page/view.js";
import { make } from "../dom.ts";
import type { Studio } from "../studio.ts";
import type { Handheld, Outside } from "./frame.ts";
import { watchPicks } from "./picker.ts";
import { startPrebuilt } from "./prebuilt.ts";
import { RemoteMachine } from "./remote.ts";

/** It settles once the screens show whatever they can without Python. */
export async function connect(studio: Studio, outside: Outside): Promise<Handheld> {
  const { showError } = outside;
  const machine = new RemoteMachine(studio);
  const view = new View("", "auto");
  const player = new Player(machine, () => studio.play().then(() => machine, () => machine), view);
  const caption = make("p", { id: "caption", role: "status" });
  document.body.append(caption);

  function showCaption(): void {
    const isEmpty = studio.build && !studio.builtProject;
    const text = isEmpty ? "Nothing to run until it builds." : machine.prebuilt ? "" : studio.runner.startupText;
    if (caption.textContent !== text) caption.textContent = text;
  }

  function showMode(): void {
    const isPaused = studio.runner.pace !== "playing";
    if (isPaused) player.isPaused = true;
    else if (player.isPaused) player.resume();
    showCaption();
  }

  function showTitle(): void {
    view.title = studio.build?.title || (studio.builtProject ? view.title : "");
    view.fit();
    showMode();
  }

  async function playPrebuilt(): Promise<void> {
    const { project, firstRun } = studio;
    const isWanted = () => studio.mode === "starting" && studio.project === project;
    const prebuilt = isWanted() ? await startPrebuilt(project, firstRun) : null;
    if (isWanted()) machine.prebuilt = prebuilt;
    showCaption();
  }

  function showProject(): Promise<void> {
    showTitle();
    return playPrebuilt().catch(showError);
  }

  studio.on("project", () => void showProject());
  studio.on("build", showTitle);
  studio.on("mode", showMode);
  studio.on("moment", () => machine.receive(player.speaker));
  machine.receive(player.speaker);
  const isShown = showProject();

  const pick = watchPicks(studio, outside);
  function offerKey(event: KeyboardEvent): void {
    const isText = player.typing.isOn && event.key.length === 1 && !event.ctrlKey;
    if (!isText) outside.onKey(event);
  }
  addEventListener("keydown", offerKey, true);
  const { buttons, hotkeys } = connectTools(player, () => void studio.play().catch(showError));
  watchKeyboard(player, { F3: hotkeys.F3, F10: hotkeys.F10, Escape: outside.leave });
  watchPointers(player.latch, buttons);
  // The transport's buttons permit sound too.
  for (const target of [window, parent]) {
    for (const type of ["keydown", "pointerdown", "pointerup", "touchend"]) {
      target.addEventListener(type, () => player.speaker.wake());
    }
  }
  addEventListener("focus", () => document.body.classList.add("has-keys"));
  addEventListener("blur", () => {
    document.body.classList.remove("has-keys");
    player.latch.releaseAll();
  });
  // Tab stops at the body, which lets go of the focus when the page's text field needs it.
  element("handheld").tabIndex = 0;
  studio.on("moment", () => player.typing.isOn && element("handheld").blur());
  player.play().catch(showError);
  await isShown;

  return {
    pick,
    pixels() {
      player.show();
      return view.pixels();
    },
  };
}
