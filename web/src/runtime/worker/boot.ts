/**
 * Starts Pyodide from files in memory.
 *
 * Importing NumPy, pytest and Hypothesis is most of a start, so it is done once and kept as a snapshot of
 * the heap. Pyodide's snapshots know nothing of extension modules. They hold all the same here because
 * every extension is linked before Python starts, in one order, and so lands at the same address each time.
 */

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import type { BootMessage } from "../protocol.ts";
import { type Emscripten, heapEnd, runPython } from "./emscripten.ts";
import { untar } from "./tar.ts";

const ORIGIN = "https://runtime.invalid/";
export const MAIN = "grader.runtimes.browser.worker.main";
const LAYOUT_BYTES = 8;
const STANDARD_STREAMS = 3;

export interface Booted {
  module: Emscripten;
  /** The parts of a new snapshot, if none was given. */
  snapshot: ArrayBufferView<ArrayBuffer>[] | null;
}

export async function boot(
  { files, snapshot }: BootMessage,
  onError: (line: string) => void,
): Promise<Booted> {
  const contents = files.archives.flatMap((archive) => [...untar(new Uint8Array(archive))]);
  const saved = snapshot && new Uint8Array(snapshot);
  // Pyodide's loader insists on fetching the interpreter, and a standard library that an archive replaces.
  Object.defineProperty(globalThis, "fetch", {
    value: async (url: URL) =>
      new Response(url.pathname.endsWith(".wasm") ? files.wasm : "", {
        headers: { "Content-Type": "application/wasm" },
      }),
  });

  // It also swallows a failure to compile, and waits for ever. Left unhandled, a copy of it ends the start.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...parts) => {
    const instance = instantiate(...parts);
    instance.then();
    return instance;
  };

  let module!: Emscripten;
  let layout!: Uint32Array<ArrayBuffer>;
  const pyodide = await loadPyodide({
    indexURL: ORIGIN,
    lockFileContents: { info, packages: {} },
    env: {
      PYTHONHASHSEED: "0",
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONINSPECT: "",
      HYPOTHESIS_STORAGE_DIRECTORY: "/lib/hypothesis",
    },
    stdin: () => null,
    stdout: () => {},
    stderr: onError,
    _makeSnapshot: !saved,
    _loadSnapshot: saved?.subarray(LAYOUT_BYTES),
    createPyodideModule(settings: object) {
      return createPyodideModule(
        Object.assign(settings, {
          onRuntimeInitialized(this: Emscripten) {
            module = this;
            install(module, contents);
            layout = Uint32Array.of(heapEnd(module), module.wasmTable.length);
            if (saved) makeRoom(module, saved, layout);
          },
        }),
      );
    },
  } as never);
  release(files.script, files.wasm, ...(snapshot ? [snapshot] : []));
  if (saved) return { module, snapshot: null };

  if (!runPython(module, `import ${MAIN}; ${MAIN}.warm_up()`)) {
    throw new Error("The judge did not import.");
  }
  // A worker that starts from the snapshot would not have it, and could close another file by its number.
  if (module.FS.streams.slice(STANDARD_STREAMS).some(Boolean))
    throw new Error("The warm-up left a file open.");
  const image = (
    pyodide as unknown as { makeMemorySnapshot(): Uint8Array<ArrayBuffer> }
  ).makeMemorySnapshot();
  const unused = module.HEAPU8.length - heapEnd(module);
  return { module, snapshot: [layout, image.subarray(0, image.length - unused)] };
}

/** Frees buffers that Pyodide's settings and our `fetch` would otherwise hold for the worker's life. */
function release(...buffers: ArrayBuffer[]): void {
  // Transferred to a copy that nobody keeps.
  structuredClone(buffers, { transfer: buffers });
}

function install(module: Emscripten, contents: [string, Uint8Array][]): void {
  const folders = new Set(contents.map(([path]) => path.slice(0, path.lastIndexOf("/"))));
  for (const folder of folders) module.FS.mkdirTree(folder);
  for (const [path, content] of contents) module.FS.writeFile(path, content, { canOwn: true });
  for (const [path] of contents) {
    if (path.endsWith(".so")) module.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
  }
}

function makeRoom(module: Emscripten, snapshot: Uint8Array, layout: Uint32Array): void {
  const expected = new Uint32Array(snapshot.buffer, 0, layout.length);
  if (String(expected) !== String(layout)) throw new Error("The snapshot is of another layout.");
  if (snapshot.length > module.HEAPU8.length) module.growMemory(snapshot.length);
}
