// Has Hypothesis write its tables of characters, which otherwise cost seconds whenever text is shrunk.
// Usage: node unicode_tables.mjs FOLDER_OF_WHEELS OUTPUT_FOLDER
import { loadPyodide } from "../web/node_modules/pyodide/pyodide.mjs";

const [wheels, output] = process.argv.slice(2);
const pyodide = await loadPyodide({ env: { HYPOTHESIS_STORAGE_DIRECTORY: "/output" } });
pyodide.mountNodeFS("/wheels", wheels);
pyodide.mountNodeFS("/output", output);
pyodide.runPython(`
import glob, site, zipfile
for path in glob.glob("/wheels/hypothesis-*") + glob.glob("/wheels/sortedcontainers-*"):
    zipfile.ZipFile(path).extractall(site.getsitepackages()[0])
from hypothesis.internal import charmap
charmap.charmap(), charmap.intervals_from_codec("utf-8"), charmap.intervals_from_codec("ascii")
`);
