import type { Studio } from "../studio.ts";

export function mountEditor(parent: HTMLElement, studio: Studio): void {}
