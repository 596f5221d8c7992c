import type { Studio } from "../studio.ts";

export function mountInside(parent: HTMLElement, studio: Studio): void {}
