// Starts Python, puts the panels in their places, and opens what the address names.

import "./style.css";
import { slot } from "./dom.ts";
import { mountEditor } from "./editor/editor.ts";
import { startEngine } from "./engine.ts";
import { mountInside } from "./inside/inside.ts";
import { mountLessons } from "./lessons/lessons.ts";
import { showError } from "./notices.ts";
import { mountProjects } from "./projects/projects.ts";
import { Studio } from "./studio.ts";

const studio = new Studio(startEngine());
mountEditor(slot("source"), studio);
mountInside(slot("inside"), studio);
mountLessons(slot("lesson"), studio);
mountProjects(slot("menus"), studio).catch(showError);
