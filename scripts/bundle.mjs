// Bundles one TypeScript module and its imports into a file. Usage: node bundle.mjs ENTRY OUTPUT
import { createRequire } from "node:module";
import { basename, dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const web = new URL("../web/", import.meta.url);
const { build } = await import(pathToFileURL(createRequire(web).resolve("vite")));
const [entry, output] = process.argv.slice(2);

await build({
  configFile: false,
  root: fileURLToPath(web),
  logLevel: "error",
  build: {
    outDir: dirname(output),
    emptyOutDir: false,
    target: "es2023",
    modulePreload: false,
    rolldownOptions: {
      input: entry,
      preserveEntrySignatures: "strict",
      external: [/^node:/, "ws", /pyodide\.asm\.wasm$/],
      output: { entryFileNames: basename(output), codeSplitting: false },
    },
  },
});
