// Each line's share of the cycles, as a bar in the margin.

import { gutter, GutterMarker } from "@codemirror/view";
import { make } from "../dom.ts";
import { showError } from "../notices.ts";
import type { Workbench } from "../protocol.ts";
import type { Documents } from "./documents.ts";
import { makeLayer } from "./layer.ts";
import { followLine } from "./text.ts";

const REFRESH_MS = 1000;

class Bar extends GutterMarker {
  readonly percentage: string;

  constructor(readonly share: number) {
    super();
    this.percentage = share < 0.001 ? "Under 0.1%" : `${(share * 100).toFixed(1)}%`;
  }

  eq(other: Bar): boolean {
    return other.percentage === this.percentage;
  }

  toDOM(): HTMLElement {
    const bar = make("div", { className: "share", title: `${this.percentage} of the latest cycles were spent on this line` });
    // Most lines have a few hundredths at most, which the root makes visible.
    bar.style.setProperty("--width", `${Math.sqrt(this.share) * 100}%`);
    return bar;
  }
}

const bars = makeLayer<GutterMarker>();

export function addShares(documents: Documents): void {
  const { studio } = documents;
  let shares: ReturnType<Workbench["shares"]> = {};
  let isDue = false;

  function draw() {
    const { shown } = documents;
    const built = documents.versionIn(studio.builtProject, shown);
    const { doc } = documents.view.state;
    const marks = (Object.hasOwn(shares, shown) ? shares[shown] : []).flatMap(([builtLine, share]) => {
      const line = built && followLine(builtLine, built.doc, built.since, doc);
      return line && share > 0 ? [new Bar(share).range(doc.line(line).from)] : [];
    });
    documents.update(shown, bars.set(marks));
  }

  async function refresh() {
    const { builtProject } = studio;
    isDue = false;
    // The end of a move brings another moment.
    if (!builtProject || studio.moment?.isBusy) return;
    const answer = await studio.engine.shares();
    if (builtProject !== studio.builtProject) return;
    shares = answer;
    draw();
  }

  studio.on("moment", () => {
    if (!isDue) setTimeout(() => void refresh().catch(showError), REFRESH_MS);
    isDue = true;
  });
  studio.on("project", () => (shares = {}));
  studio.on("build", () => studio.build?.isGood && (shares = {}));
  documents.onShow(draw);
  documents.extensions.push(bars.field, gutter({ class: "editor-shares", markers: (view) => view.state.field(bars.field) }));
}
