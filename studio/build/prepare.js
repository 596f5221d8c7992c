// Fills generated/ with all that Vite does not make: the examples, the package, and Python itself.

import { spawnSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { loadPyodide } from "pyodide";

const here = import.meta.dirname;
const checkout = join(here, "..", "..");
const generated = join(here, "..", "generated");
const python = join(generated, "python");
const pyodideFolder = dirname(fileURLToPath(import.meta.resolve("pyodide")));

function runTheTool() {
  const PATH = [join(checkout, ".venv", "bin"), process.env.PATH].join(delimiter);
  const options = { env: { ...process.env, PATH, PYTHONPATH: checkout }, stdio: "inherit" };
  const imports = "import bs4, construct, png, wasmtime";
  if (spawnSync("python3", ["-c", imports], { ...options, stdio: "ignore" }).status !== 0) {
    console.error(`The Studio is built with python3 and retrovm's packages, which are missing. In ${checkout}, run:`);
    console.error("    python3 -m venv .venv && .venv/bin/pip install -e .");
    process.exit(1);
  }
  const { status } = spawnSync("python3", [join(checkout, "tools", "build_studio.py"), generated], options);
  if (status !== 0) process.exit(status ?? 1);
}

/** Bytecode belongs to one version of Python, so only Pyodide itself can make it. */
async function compile() {
  const pyodide = await loadPyodide();
  pyodide.FS.writeFile("/tmp/package.zip", readFileSync(join(python, "package.zip")));
  pyodide.runPython(readFileSync(join(here, "bytecode.py"), "utf8"));
  for (const name of ["package.zip", "python_stdlib.zip"]) {
    writeFileSync(join(python, name), pyodide.FS.readFile(`/tmp/${name}`));
  }
}

rmSync(generated, { recursive: true, force: true });
runTheTool();
for (const name of ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]) {
  copyFileSync(join(pyodideFolder, name), join(python, name));
}
await compile().catch((error) => {
  console.error(error.message); // Node would also quote Pyodide's one line, of a megabyte.
  process.exit(1);
});
