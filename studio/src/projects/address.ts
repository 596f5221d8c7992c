// Opens what the address names, and keeps the address naming what is open.

import { listExamples, loadExample } from "../examples.ts";
import { notify, showError } from "../notices.ts";
import type { Run } from "../protocol.ts";
import { MAX_SEED, readLink } from "../share/payload.ts";
import { unstored, type Keeper } from "./keeper.ts";
import type { Work } from "./store.ts";

const FIRST_EXAMPLE = "maze";

function readAddress(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

export class Address {
  /** What the address last opened, and the fragment that did so. */
  #opened: { work: Work; fragment: string } | null = null;
  #latestRequest = 0;
  #dismissRefusal?: () => void;

  constructor(readonly keeper: Keeper) {
    keeper.onChange(() => this.#update());
    // Whatever is opened in another way wins over a link or an example that is still loading.
    keeper.studio.on("project", () => {
      this.#latestRequest++;
      this.#dismissRefusal?.();
    });
    addEventListener("hashchange", () => {
      // An embedded page is laid out once, for one program.
      if (keeper.studio.isEmbedded || readAddress().has("embed")) location.reload();
      else this.follow().catch(showError);
    });
  }

  go(fields: Record<string, string>): Promise<void> {
    history.pushState(null, "", `#${new URLSearchParams(fields)}`);
    return this.follow();
  }

  async follow(): Promise<void> {
    const request = ++this.#latestRequest;
    const fragment = location.hash.slice(1);
    const fields = readAddress();
    let seed, found;
    try {
      seed = readSeed(fields.get("seed"));
      found = await this.#find(fields);
    } catch (error) {
      this.#dismissRefusal?.();
      this.#dismissRefusal = notify((error as Error).message, "problem");
      return this.#update();
    }
    if (request !== this.#latestRequest) return;
    this.#opened = { work: found.work, fragment };
    await this.keeper.open(found.work, found.run ?? seed, found.run !== null || fields.has("paused"));
  }

  async #find(fields: URLSearchParams): Promise<{ work: Work; run: Run | null }> {
    const [link, example, name] = [fields.get("link"), fields.get("example"), fields.get("project")];
    if (link !== null) {
      const shared = await readLink(link);
      return { work: unstored(shared.name, shared.project), run: shared.run };
    }
    if (example !== null) return { work: await exampleWork(example), run: null };
    const work = this.keeper.list().find((each) => name === null || each.name === name);
    if (!work && name !== null) {
      throw new Error(`This browser has no project called “${name}”. To send a project to someone, use Share.`);
    }
    return { work: work ?? (await exampleWork(FIRST_EXAMPLE)), run: null };
  }

  #update(): void {
    const work = this.keeper.current;
    if (!work || this.keeper.studio.isEmbedded) return;
    let fragment = work === this.#opened?.work ? this.#opened.fragment : "";
    if (this.keeper.isOwn(work)) {
      const options = fragment.split("&").filter((field) => /^(seed=|paused)/.test(field));
      fragment = [new URLSearchParams({ project: work.name }), ...options].join("&");
    }
    if (fragment !== location.hash.slice(1)) history.replaceState(null, "", `#${fragment}`);
  }
}

function readSeed(text: string | null): Partial<Run> {
  if (text === null) return {};
  if (/^\d+$/.test(text) && Number(text) <= MAX_SEED) return { seed: Number(text) };
  throw new Error(`Nothing was opened: the seed must be a whole number from 0 to ${MAX_SEED}.`);
}

async function exampleWork(name: string): Promise<Work> {
  const project = await loadExample(name);
  const title = (await listExamples()).find((each) => each.name === name)?.title;
  return unstored(title || name, project, name);
}
