// The page's side of the worker in which Python runs.

import type { Engine } from "./protocol.ts";
import type { Reply, Request } from "./worker.ts";

/** Its calls wait until Python has started, and are answered in order. */
export function startEngine(): Engine {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  const waiting: ((reply: Reply) => void)[] = [];
  let failure: Reply | undefined;

  worker.addEventListener("message", ({ data }: MessageEvent<Reply>) => waiting.shift()?.(data));
  worker.addEventListener("error", (event) => {
    failure = { error: `Python could not start: ${event.message || "its worker could not be loaded"}` };
    for (const answer of waiting.splice(0)) answer(failure);
  });

  async function call(request: Request): Promise<unknown> {
    const ask = (answer: (reply: Reply) => void) => {
      worker.postMessage(request);
      waiting.push(answer);
    };
    const reply = failure ?? (await new Promise(ask));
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
