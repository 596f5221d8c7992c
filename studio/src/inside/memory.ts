// A page of memory, in hexadecimal and as text.

import { make } from "../dom.ts";
import type { Engine, Moment, Workbench } from "../protocol.ts";
import { foldingSection, hex, rowsForKey, setChildren, setText, span, type Panel } from "./panel.ts";

const [ROWS, ROW_BYTES] = [6, 8];
const RAM_START = 0x10_0000;
const WHEEL_PIXELS_PER_ROW = 30;

type Page = ReturnType<Workbench["memory"]>;

const addressText = (address: number) => `0x${hex(address, 6)}`;

function makeRows(page: Page, before: Page | null): HTMLElement[] {
  const characters = [...page.text];
  const rows = [];
  for (let start = 0; start < page.bytes.length; start += ROW_BYTES) {
    const [numbers, text] = [span("bytes"), span("text")];
    page.bytes.subarray(start, start + ROW_BYTES).forEach((byte, column) => {
      const old = before?.bytes[page.address + start + column - before.address] ?? byte;
      const className = old !== byte ? "changed" : byte ? "" : "zero";
      numbers.append(span(className, hex(byte, 2)), " ");
      text.append(span(className, characters[start + column]));
    });
    rows.push(make("div", {}, span("address", hex(page.address + start, 6)), numbers, text));
  }
  return rows;
}

export function memoryPanel(engine: Engine): Panel & { showAddress: (address: number) => void } {
  let where = addressText(RAM_START);
  let moment: Moment | null = null;
  let page: Page | null = null;
  let before: Page | null = null;
  let wheelPixels = 0;

  const field = make("input", { ariaLabel: "Address or expression", placeholder: "an address, or a name" });
  Object.assign(field, { value: where, spellcheck: false, autocapitalize: "off" });
  const problem = make("p", { className: "problem", role: "status" });
  const rows = make("div", { className: "rows", role: "group", ariaLabel: "Bytes of memory", tabIndex: 0 });
  const form = make("form", {}, field);
  const element = foldingSection("inside-memory", "Memory", form, problem, rows);

  async function read(): Promise<void> {
    if (!element.open || !moment || moment.isBusy) return;
    const answer = await engine.memory(where, ROWS * ROW_BYTES).catch((error: Error) => error);
    if (!element.open) return;
    page = answer instanceof Error ? null : answer;
    setText(problem, answer instanceof Error ? answer.message : "");
    setChildren(rows, page ? makeRows(page, before) : []);
  }

  function goTo(expression: string): void {
    where = field.value = expression;
    void read();
  }

  /** Several moves may come before the first is answered, so an address in `where` counts first. */
  function move(count: number): void {
    const address = /^0x[0-9A-F]+$/.test(where) ? Number(where) : page?.address;
    if (count && address !== undefined) goTo(addressText(Math.max(0, address + count * ROW_BYTES)));
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    goTo(field.value.trim() || addressText(RAM_START));
  };
  rows.onkeydown = (event) => {
    const count = rowsForKey(event, ROWS);
    if (count === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    move(count);
  };
  rows.onwheel = (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    wheelPixels += event.deltaY;
    move(Math.trunc(wheelPixels / WHEEL_PIXELS_PER_ROW));
    wheelPixels %= WHEEL_PIXELS_PER_ROW;
  };
  element.ontoggle = () => {
    // What changes while it is closed is not seen, so there is nothing to compare with.
    if (!element.open) page = before = null;
    void read();
  };

  return {
    element,
    draw(shown) {
      if (!shown.isNew) return;
      [moment, before] = [shown.now, shown.before && page];
      void read();
    },
    showAddress(address) {
      element.open = true;
      goTo(addressText(address));
    },
  };
}
