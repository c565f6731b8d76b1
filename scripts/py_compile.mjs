// Byte-compiles every archive in a folder with pyodide-build, in place.
// It runs inside Pyodide, so the bytecode is the browser's whichever Python the host has.
// Usage: node py_compile.mjs FOLDER_OF_COMPILER_WHEELS FOLDER_OF_ARCHIVES OPTIMIZATION_LEVEL
import { loadPyodide } from "../web/node_modules/pyodide/pyodide.mjs";

const [compiler, archives, level] = process.argv.slice(2);
// Columns are a sixth of the compressed bytecode, and only tracebacks through these libraries use them.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1", PYTHONOPTIMIZE: level } });
pyodide.mountNodeFS("/compiler", compiler);
pyodide.mountNodeFS("/archives", archives);
pyodide.runPython(`
import glob, sys
sys.path += glob.glob("/compiler/*.whl")
from pyodide_build.cli.py_compile import main
main(["/archives", "--silent", "--compression-level", "0"], standalone_mode=False)
`);
