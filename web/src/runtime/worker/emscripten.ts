/** The parts of Pyodide's Emscripten module that we use. They are private: Pyodide's version is pinned. */

export interface FileNode {
  mode: number;
}

/** Moves bytes to or from the heap, and says how many. */
type Transfer = (stream: object, heap: Int8Array, offset: number, length: number) => number;

export interface FileSystem {
  streams: (object | null)[];
  close(stream: object): void;
  cwd(): string;
  chdir(path: string): void;
  mkdirTree(path: string): void;
  writeFile(path: string, data: Uint8Array, options: { canOwn: boolean }): void;
  isChrdev(mode: number): boolean;
  makedev(major: number, minor: number): number;
  mkdev(path: string, device: number): void;
  registerDevice(device: number, operations: Record<"read" | "write", Transfer>): void;
  /** 0, or the errno with which to refuse. `wanted` holds some of the letters "rwx". */
  nodePermissions(node: FileNode, wanted: string): number;
}

export interface Emscripten {
  FS: FileSystem;
  HEAPU8: Uint8Array;
  memory: WebAssembly.Memory;
  wasmTable: WebAssembly.Table;
  /** Pyodide registers here each Python object that it hands to JavaScript. */
  finalizationRegistry: FinalizationRegistry<unknown>;
  growMemory(bytes: number): void;
  loadDynamicLibrary(path: string, flags: { global: boolean; nodelete: boolean }, scope: object): void;
  stringToNewUTF8(text: string): number;
  stackSave(): number;
  stackRestore(pointer: number): void;
  stackAlloc(bytes: number): number;
  /** Python reads a pending signal's number from this, and clears it. */
  Py_EmscriptenSignalBuffer: { 0: number };
  _Py_EMSCRIPTEN_SIGNAL_HANDLING: number;
  _mallinfo(result: number): void;
  _free(pointer: number): void;
  _sbrk(increment: number): number;
  _PyRun_SimpleString(pointer: number): number;
}

/** Where the part of the memory that is in use ends. */
export function heapEnd(module: Emscripten): number {
  return module._sbrk(0) >>> 0;
}

/** Runs Python with no proxy between the languages: a proxy would not survive a rewind of the heap. */
export function runPython(module: Emscripten, source: string): boolean {
  const pointer = module.stringToNewUTF8(source);
  const status = module._PyRun_SimpleString(pointer);
  module._free(pointer);
  return status === 0;
}
