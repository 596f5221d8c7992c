// A menu in the header. Its items are listed afresh each time that it opens.

import { make } from "../dom.ts";
import { showError } from "../notices.ts";

/** A string is a heading. */
export type MenuItem = string | { label: string; detail?: string; isCurrent?: boolean; action: () => unknown };

export function makeMenu(label: string, listItems: () => MenuItem[]): HTMLElement {
  const menu = make("div", { className: "menu", popover: "auto", role: "menu", ariaLabel: label });
  const opener = make("button", { popoverTargetElement: menu, ariaHasPopup: "menu" }, label);

  function makeItem(item: MenuItem): HTMLElement {
    if (typeof item === "string") return make("p", { role: "presentation" }, item);
    async function choose(action: () => unknown): Promise<void> {
      menu.hidePopover();
      await action();
    }
    const onclick = () => choose(item.action).catch(showError);
    const button = make("button", { role: "menuitem", ariaCurrent: String(!!item.isCurrent), onclick }, item.label);
    if (item.detail) button.append(" ", make("small", {}, item.detail));
    return button;
  }

  menu.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "open") return;
    menu.replaceChildren(...listItems().map(makeItem));
    menu.querySelector("button")?.setAttribute("autofocus", "");
    const { left, bottom } = opener.getBoundingClientRect();
    menu.style.setProperty("--left", `${left}px`);
    menu.style.setProperty("--top", `${bottom + 4}px`);
  });
  menu.addEventListener("keydown", (event) => {
    const buttons = [...menu.querySelectorAll("button")];
    const at = buttons.findIndex((button) => button === document.activeElement);
    const target = { ArrowDown: (at + 1) % buttons.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (event.key === "Tab") menu.hidePopover();
    if (target === undefined) return;
    event.preventDefault();
    buttons.at(target)?.focus();
  });
  return make("div", {}, opener, menu);
}
