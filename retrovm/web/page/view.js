// What the handheld shows: its screens, its lettering, its state and its messages.

import { GLYPH, dialog, element, elements, lettering } from "./dom.js";
import { bitOf } from "./latch.js";
import { fitHandheld } from "./layout.js";

const WIDTH = 256;
const HEIGHT = 192;
const NOTICE_MS = 8000;

let noticeTimer = 0;

export class View {
  screens = ["upper", "lower"].map((id) => {
    const canvas = /** @type {HTMLCanvasElement} */ (element(id));
    return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  });
  image = new ImageData(WIDTH, 2 * HEIGHT);
  held = 0;
  status = "";

  /**
   * @param {string} title
   * @param {string} layout
   */
  constructor(title, layout) {
    this.title = title;
    this.layout = layout;
    for (const part of elements("[data-label]")) part.prepend(lettering(part.dataset.label ?? ""));
    labelKeys(new Map());
    keyboardLayout().then(labelKeys, () => {});
    new ResizeObserver(() => this.fit()).observe(document.body);
    addEventListener("resize", () => this.fit()); // The display's density may change alone.
    this.fit();
  }

  fit() {
    fitHandheld(this.layout);
    const heading = element("title");
    const fits = this.title.length * GLYPH <= heading.clientWidth;
    heading.replaceChildren(fits ? lettering(this.title) : this.title);
  }

  /** @param {Uint8ClampedArray} pixels Both screens. */
  showPicture(pixels) {
    this.image.data.set(pixels);
    this.screens.forEach((screen, index) => screen.putImageData(this.image, 0, -index * HEIGHT));
  }

  pixels() {
    const pixels = new Uint8ClampedArray(this.image.data.length);
    this.screens.forEach((screen, index) => {
      const { data } = screen.getImageData(0, 0, WIDTH, HEIGHT);
      pixels.set(data, index * data.length);
    });
    return pixels;
  }

  /** @param {number} held */
  showButtons(held) {
    if (held === this.held) return;
    this.held = held;
    for (const button of elements("[data-button]")) {
      button.classList.toggle("held", (held & bitOf(button.dataset.button)) !== 0);
    }
  }

  /** @param {"" | "PAUSED" | "TYPING" | "ENDED" | "FAULT"} status */
  showStatus(status) {
    if (status === this.status) return;
    this.status = status;
    element("handheld").dataset.status = status;
    element("handheld").classList.toggle("over", status === "ENDED" || status === "FAULT");
    element("status").replaceChildren(lettering(status));
    element("pause").setAttribute("aria-pressed", String(status === "PAUSED"));
    element("type").setAttribute("aria-pressed", String(status === "TYPING"));
    this.fit();
  }
}

/**
 * Shows a message without taking the keyboard from the game.
 * @param {"notice" | "fault"} kind
 * @param {string} text
 */
export function showMessage(kind, text) {
  element(`${kind}Text`).textContent = text;
  dialog(kind).open = true;
  if (kind === "notice") {
    // The game plays on beneath it, and a gamepad cannot close it.
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => dialog(kind).close(), NOTICE_MS);
  }
}

/**
 * The letter on each key. Only some browsers tell.
 * @returns {Promise<Map<string, string>>}
 */
async function keyboardLayout() {
  return Reflect.get(navigator, "keyboard").getLayoutMap();
}

/** @param {Map<string, string>} layout */
function labelKeys(layout) {
  for (const label of elements("[data-key]")) {
    const code = label.dataset.key ?? "";
    const letter = (layout.get(code) ?? code.replace("Key", "")).toUpperCase();
    label.replaceChildren(label.closest("#handheld") ? lettering(letter) : letter);
  }
}
