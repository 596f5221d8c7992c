// A dialog that the user has asked for.

import { make } from "../dom.ts";

/** Gives whether the button named by `confirm` was chosen. */
export function showDialog(title: string, content: Node[], confirm?: string): Promise<boolean> {
  const cancel = make("button", { type: "button", onclick: () => dialog.close() }, confirm ? "Cancel" : "Close");
  const buttons = make("footer", {}, cancel, ...(confirm ? [make("button", { value: "yes" }, confirm)] : []));
  const form = make("form", { method: "dialog" }, make("h2", {}, title), ...content, buttons);
  const dialog = make("dialog", { className: "dialog", ariaLabel: title }, form);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
