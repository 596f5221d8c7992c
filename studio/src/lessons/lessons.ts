import type { Studio } from "../studio.ts";

export function mountLessons(parent: HTMLElement, studio: Studio): void {}
