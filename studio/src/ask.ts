// Asks a question, and perhaps for a line of text.

import { make } from "./dom.ts";

interface Field {
  value: string;
  /** Says what is wrong with an answer, if anything. The question then stays open. */
  check(answer: string): string | null | Promise<string | null>;
}

/** Gives the text that was entered, or null if the user has cancelled. */
export function ask(question: string, action: string, field?: Field): Promise<string | null> {
  const input = make("input", { value: field?.value ?? "", spellcheck: false, autocomplete: "off", autocapitalize: "off" });
  const error = make("p", { role: "alert" });
  const cancel = make("button", { type: "button", autofocus: !field, onclick: () => dialog.close() }, "Cancel");
  const prompt = field ? make("label", {}, question, input) : make("p", {}, question);
  const form = make("form", {}, prompt, error, make("div", {}, cancel, make("button", { className: "primary" }, action)));
  const dialog = make("dialog", { className: "editor-question", ariaLabel: question }, form);
  let answer: string | null = null;
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value.trim();
    error.textContent = (await field?.check(text)) ?? "";
    if (error.textContent) return;
    answer = text;
    dialog.close();
  };
  document.body.append(dialog);
  dialog.showModal();
  input.select();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(answer);
    };
  });
}

/** Cancels each question that is open. */
export function cancelQuestions(): void {
  for (const dialog of document.querySelectorAll<HTMLDialogElement>("dialog.editor-question")) dialog.close();
}
