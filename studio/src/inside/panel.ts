// What the panels of this column have in common.

import { make } from "../dom.ts";
import type { Moment } from "../protocol.ts";

export interface Shown {
  now: Moment;
  /** Where the last step began or, while the machine runs, the moment that was drawn last. */
  before: Moment | null;
  /** Too much happens between two drawings to follow, so nothing moves. */
  isRunning: boolean;
  /** This moment has not been drawn before. */
  isNew: boolean;
  /** The index of the selected call. */
  call: number;
}

export interface Panel {
  element: HTMLElement;
  draw(shown: Shown): void;
}

export function section(className: string, heading: (Node | string)[], body: HTMLElement): HTMLElement {
  const header = make("div", { className: "inside-heading" }, ...heading);
  return make("div", { className: `inside-panel ${className}` }, header, body);
}

/** A panel that opens and closes by its heading. */
export function foldingSection(className: string, title: string, ...body: HTMLElement[]): HTMLDetailsElement {
  const header = make("summary", { className: "inside-heading" }, make("h2", {}, title));
  return make("details", { className: `inside-panel ${className}` }, header, ...body);
}

export function span(className: string, ...children: (Node | string)[]): HTMLElement {
  return make("span", { className }, ...children);
}

export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Leaves alone each child that is already right, so that the browser has little to draw. */
export function setChildren(parent: HTMLElement, children: HTMLElement[]): void {
  children.forEach((child, index) => {
    const old = parent.children.item(index);
    if (!old) parent.append(child);
    else if (!old.isEqualNode(child)) old.replaceWith(child);
  });
  while (parent.children.length > children.length) parent.lastElementChild?.remove();
}

export function hex(value: number, digits: number): string {
  return (value >>> 0).toString(16).toUpperCase().padStart(digits, "0");
}

/** How many rows a key moves by, or undefined if it is another key. */
export function rowsForKey(event: KeyboardEvent, page: number): number | undefined {
  if (event.altKey || event.ctrlKey || event.metaKey) return undefined;
  return { ArrowUp: -1, ArrowDown: 1, PageUp: -page, PageDown: page }[event.key];
}
