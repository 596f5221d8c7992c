import { readdirSync } from "node:fs";
import { join } from "node:path";
import { defineConfig } from "vite";
import { offline } from "./build/offline.js";

const here = import.meta.dirname;
const pages = readdirSync(here).filter((name) => name.endsWith(".html"));

export default defineConfig({
  base: "./",
  publicDir: "generated",
  plugins: [offline()],
  worker: { format: "es" },
  build: {
    target: "es2022",
    license: { fileName: "licences/javascript.md" },
    chunkSizeWarningLimit: 1000,
    rolldownOptions: { input: pages.map((name) => join(here, name)) },
  },
});
