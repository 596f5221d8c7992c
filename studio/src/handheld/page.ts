// The script of handheld.html. It takes on an exported page's body, and tells the Studio.

import markup from "../../../retrovm/web/page/index.html?raw";
import "../../../retrovm/web/page/style.css";
import "./page.css";

async function load() {
  const exported = new DOMParser().parseFromString(markup, "text/html");
  const font = await fetch("font.json");
  exported.getElementById("font")?.replaceChildren(await font.text());
  document.body.append(...exported.querySelectorAll("#handheld, #text, dialog, #font"));
  return import("./handheld.ts"); // The page's modules look for the font as they load.
}

frameElement?.dispatchEvent(new CustomEvent("handheld", { detail: load() }));
