// Starts Python, puts the panels in their places, and opens what the address names.

import { cancelQuestions } from "./ask.ts";
import { mountColumns } from "./columns.ts";
import { slot } from "./dom.ts";
import { mountEditor } from "./editor/editor.ts";
import { startEngine } from "./engine.ts";
import { mountInside } from "./inside/inside.ts";
import { mountLessons } from "./lessons/lessons.ts";
import { mountMachine } from "./machine/machine.ts";
import { showError } from "./notices.ts";
import { startOffline } from "./offline.ts";
import { Keeper } from "./projects/keeper.ts";
import { openProjectFile } from "./projects/manage.ts";
import { mountProjects } from "./projects/projects.ts";
import { offerScripting } from "./scripting.ts";
import { Studio } from "./studio.ts";

const NEEDED = ["WebAssembly", "Worker", "DecompressionStream", "HTMLDialogElement"];

function start(): void {
  const address = new URLSearchParams(location.hash.slice(1));
  // Python's start takes every core, so it lets the handheld appear first.
  const studio: Studio = new Studio(startEngine(Promise.resolve().then(() => handheld)));
  studio.isEmbedded = address.has("embed");
  slot("tooOld").remove();
  document.body.classList.toggle("embedded", studio.isEmbedded);
  for (const part of document.querySelectorAll<HTMLElement>(studio.isEmbedded ? "main" : "body > [hidden]")) {
    part.hidden = false;
  }

  const keeper = new Keeper(studio); // It listens first, so no panel's error can keep an edit from being saved.
  studio.on("project", cancelQuestions); // An answer about one project must not change another.
  const handheld = mountMachine(slot("machine"), studio);
  if (!studio.isEmbedded) {
    mountColumns(slot("columns"), studio);
    mountEditor(slot("source"), studio, (file) => openProjectFile(keeper, file));
    mountInside(slot("inside"), studio);
    mountLessons(slot("lesson"), keeper);
  }
  mountProjects(slot("menus"), keeper)
    .catch(showError)
    .then(async () => {
      if (!(await studio.runner.canRun())) return;
      await offerScripting(studio, await handheld, address);
      if (!studio.isEmbedded) await startOffline();
    })
    .catch(showError);
}

if (NEEDED.every((name) => name in window)) start();
