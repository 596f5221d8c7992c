// The middle column: the handheld, and under it the transport and the timeline.

import "./machine.css";
import { make, slot } from "../dom.ts";
import { type Handheld, mountHandheld } from "../handheld/frame.ts";
import { showError } from "../notices.ts";
import type { Studio } from "../studio.ts";
import { runKey } from "./commands.ts";
import { asksForHelp, makeHelp } from "./help.ts";
import { makeReadout, makeTimeline } from "./timeline.ts";
import { makeTransport } from "./transport.ts";

export function mountMachine(parent: HTMLElement, studio: Studio): Promise<Handheld> {
  const help = makeHelp();
  document.body.append(help);
  slot("showHelp").onclick = () => help.showModal();

  function onKey(event: KeyboardEvent): void {
    if (document.querySelector("dialog:modal")) return;
    if (asksForHelp(event)) {
      event.preventDefault();
      event.stopPropagation();
      help.showModal();
    } else {
      runKey(event, studio);
    }
  }

  const leave = () => parent.querySelector<HTMLElement>(".play")?.focus();
  const handheld = mountHandheld(parent, studio, { onKey, leave, showError });
  const pick = make("button", { title: "Choose a pixel with the arrow keys and Enter" }, "Who drew?");
  pick.onclick = async () => (await handheld).pick();
  const transport = makeTransport(studio, studio.isEmbedded ? makeStudioLink() : pick);
  parent.append(make("div", { id: "deck" }, makeTimeline(studio), transport, makeReadout(studio)));
  addEventListener("keydown", onKey, true);
  return handheld;
}

function makeStudioLink(): HTMLElement {
  const link = make("a", { target: "_blank", rel: "noopener" }, "Open in Studio");
  function update(): void {
    const fields = location.hash.slice(1).split("&");
    link.href = `#${fields.filter((field) => field.split("=")[0] !== "embed").join("&")}`;
  }
  addEventListener("hashchange", update);
  update();
  return link;
}
