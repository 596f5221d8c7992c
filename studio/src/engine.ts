// The page's side of the worker in which Python runs.

import type { Engine } from "./protocol.ts";
import type { Reply, Request } from "./worker.ts";

function startWorker(): (request: Request) => Promise<Reply> {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const waiting: ((reply: Reply) => void)[] = [];
  let failure: Reply | undefined;

  worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => waiting.shift()?.(data));
  worker.addEventListener("error", (event) => {
    failure = { error: `The Studio could not start: ${event.message || "its worker could not be loaded"}` };
    for (const answer of waiting.splice(0)) answer(failure);
  });

  return (request) =>
    new Promise((answer) => {
      if (failure) return answer(failure);
      worker.postMessage(request);
      waiting.push(answer);
    });
}

/** Python starts at that signal. Calls wait for it, and are answered in order. */
export function startEngine(signal: Promise<unknown>): Engine {
  const started = signal.then(startWorker, startWorker);

  async function call(request: Request): Promise<unknown> {
    const reply = await (await started)(request);
    if ("error" in reply) throw new Error(reply.error);
    return reply.result;
  }

  return new Proxy({} as Engine, {
    get:
      (_, name: string) =>
      (...parameters: unknown[]) =>
        call({ name, parameters }),
  });
}
