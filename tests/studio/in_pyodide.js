// node in_pyodide.js PYTHON_FOLDER SCRIPT ROMS runs a script on the Studio's Python and package.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadPyodide } from "pyodide";

const [folder, script, roms] = process.argv.slice(2);
globalThis.instances = 0;
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parameters) {
    super(...parameters);
    globalThis.instances++;
  }
};
const python = await loadPyodide({ stdLibURL: join(folder, "python_stdlib.zip"), env: { RETROVM_HOME: "/tmp/home" } });
globalThis.heapBytes = () => python._module.HEAPU8.length;
python.unpackArchive(new Uint8Array(readFileSync(join(folder, "package.zip"))), "zip", { extractDir: "/studio" });
python.mountNodeFS("/roms", roms);
python.runPython(`import sys; sys.path.insert(0, "/studio")`);
python.runPython(readFileSync(script, "utf8"));
