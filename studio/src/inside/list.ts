// A list to choose from by mouse or keys. Only the rows in sight exist, so it may have thousands.

import { make } from "../dom.ts";
import { rowsForKey, setChildren, setText } from "./panel.ts";

interface Options {
  label: string;
  rowHeight: number;
  /** What stands in it until there is something to show. */
  placeholder: string;
  onSelect: (index: number) => void;
}

export class List {
  readonly element: HTMLElement;
  /** As high as all the rows together. */
  readonly content = make("div", { className: "inside-content" });
  readonly #rows = make("div");
  readonly #note = make("p", { className: "inside-note" });
  readonly #options: Options;
  #count = 0;
  #selected = -1;
  #makeRow: (index: number) => HTMLElement = () => make("div");

  constructor(options: Options) {
    this.#options = options;
    const properties = { className: "inside-list", role: "listbox", ariaLabel: options.label, tabIndex: 0 };
    this.element = make("div", properties, this.#note, this.content);
    this.element.style.setProperty("--row", `${options.rowHeight}px`);
    this.content.append(this.#rows);
    this.#note.textContent = options.placeholder;
    this.element.onscroll = () => this.#draw();
    this.element.onkeydown = (event) => this.#onKey(event);
    // A click would be lost if its row changed while the button was down.
    this.#rows.onmousedown = (event) => {
      const row = (event.target as Element).closest("[role=option]");
      if (row) options.onSelect(Number(row.ariaPosInSet) - 1);
    };
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** `selected` is -1 if no row is. */
  show(count: number, selected: number, makeRow: (index: number) => HTMLElement, emptyText = ""): void {
    [this.#count, this.#selected, this.#makeRow] = [count, selected, makeRow];
    setText(this.#note, count ? "" : emptyText);
    this.content.style.height = `${count * this.#options.rowHeight}px`;
    this.#draw();
  }

  /** The list stays still if any of these rows can be seen. */
  bringIntoSight(indexes: number[]): void {
    const { scrollTop, clientHeight } = this.element;
    const tops = indexes.map((index) => index * this.#options.rowHeight);
    const lastTop = scrollTop + clientHeight - this.#options.rowHeight;
    if (!tops.length || tops.some((top) => top >= scrollTop && top <= lastTop)) return;
    this.element.scrollTop += tops[0] - (tops[0] < scrollTop ? scrollTop : lastTop);
    this.#draw();
  }

  #draw(): void {
    const { label, rowHeight } = this.#options;
    const first = Math.floor(this.element.scrollTop / rowHeight);
    const end = Math.min(this.#count, first + Math.ceil(this.element.clientHeight / rowHeight) + 1);
    const id = (index: number) => `inside-${label.toLowerCase()}-${index}`;
    const rows = [];
    for (let index = first; index < end; index++) {
      const ariaSelected = `${index === this.#selected}`;
      const place = { ariaPosInSet: `${index + 1}`, ariaSetSize: `${this.#count}` };
      rows.push(Object.assign(this.#makeRow(index), { id: id(index), role: "option", ariaSelected }, place));
    }
    this.#rows.style.paddingTop = `${first * rowHeight}px`;
    setChildren(this.#rows, rows);
    const active = this.#selected >= first && this.#selected < end ? id(this.#selected) : "";
    if (this.element.getAttribute("aria-activedescendant") !== active) {
      this.element.setAttribute("aria-activedescendant", active);
    }
  }

  #onKey(event: KeyboardEvent): void {
    const page = Math.floor(this.element.clientHeight / this.#options.rowHeight);
    const rows = rowsForKey(event, page) ?? { Home: -Infinity, End: Infinity, Enter: 0 }[event.key];
    if (rows === undefined || !this.#count) return;
    event.preventDefault();
    event.stopPropagation();
    const index = Math.max(0, Math.min(this.#count - 1, this.#selected + rows));
    this.#options.onSelect(index);
    this.bringIntoSight([index]);
  }
}
