import type { Engine } from "./protocol.ts";

export function startEngine(): Engine {
  return new Proxy({} as Engine, { get: () => () => new Promise(() => {}) });
}
