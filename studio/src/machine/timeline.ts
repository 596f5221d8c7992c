// The whole run as a slider, with the presses marked on it, and a line that tells of the moment.

import { make } from "../dom.ts";
import { showError } from "../notices.ts";
import type { Moment } from "../protocol.ts";
import type { Studio } from "../studio.ts";

const MARK_COLUMNS = 400;

export function makeTimeline(studio: Studio): HTMLElement {
  const marks = make("canvas", { width: MARK_COLUMNS, height: 1, ariaHidden: "true" });
  const slider = make("input", { type: "range", min: "0", max: "0", value: "0", ariaLabel: "Timeline", disabled: true });
  let presses: NonNullable<Moment["presses"]> = [];
  /** While these are under way, the thumb stays where the user has put it. */
  let seeks = 0;

  function drawMarks(lastFrame: number): void {
    const context = marks.getContext("2d");
    if (!context) return;
    context.clearRect(0, 0, MARK_COLUMNS, 1);
    context.fillStyle = getComputedStyle(marks).color;
    for (const { frame } of presses) context.fillRect(Math.floor((frame / lastFrame) * (MARK_COLUMNS - 2)), 0, 2, 1);
  }

  function show(): void {
    const { frame = 0, lastFrame = 0 } = studio.moment ?? {};
    const hadPresses = presses.length > 0;
    presses = studio.moment ? (studio.moment.presses ?? presses) : [];
    slider.disabled = !studio.moment;
    slider.max = String(lastFrame);
    if (seeks === 0) slider.value = String(frame);
    const pressed = presses.filter((press) => press.frame === frame).map(({ what }) => `, ${what}`);
    slider.title = slider.ariaValueText = `Frame ${frame} of ${lastFrame}${pressed.join("")}`;
    if (hadPresses || presses.length > 0) drawMarks(lastFrame);
  }

  async function seek(): Promise<void> {
    seeks++;
    await studio.seek(slider.valueAsNumber).catch(showError);
    seeks--;
    show();
  }

  slider.oninput = seek;
  slider.onpointerdown = () => void studio.pause().catch(showError);
  studio.on("moment", show);
  return make("div", { id: "timeline" }, marks, slider);
}

export function makeReadout(studio: Studio): HTMLElement {
  const message = make("p", { id: "message", role: "status" });
  const clock = make("p", { id: "clock" });
  const earlier = make("button", { title: "Go to the change of this pixel before this one" }, "Earlier change");
  earlier.onclick = () => studio.moment?.pixel && studio.whoDrew(...studio.moment.pixel).catch(showError);

  function show(): void {
    const { moment, before, build, runner } = studio;
    const hint = studio.isEmbedded ? "" : "Click a pixel to see what drew it.";
    const usual = build && !build.isGood ? "This is the last build that worked." : hint;
    // The rest of a fault's text is its line and its calls, which the other columns show.
    const text = moment ? moment.message.split("\n")[0] || usual : runner.startupText;
    if (message.textContent !== text) message.textContent = text;
    message.title = moment?.message ?? "";
    // It stays during a search, so that it keeps the focus.
    if (!moment?.isBusy) earlier.hidden = !moment?.pixel || studio.isEmbedded;
    message.className = moment?.ending === "fault" ? "fault" : moment?.message ? "" : "hint";
    const spent = moment && before ? ` (${(moment.cycles - before.cycles).toLocaleString("en", { signDisplay: "always" })})` : "";
    clock.textContent = moment ? `Frame ${moment.frame}  cycle ${moment.cycles.toLocaleString("en")}${spent}` : "";
  }

  for (const event of ["moment", "build", "mode"] as const) studio.on(event, show);
  show();
  return make("div", { id: "readout" }, earlier, clock, message);
}
