/**
 * The browser's answer to `fork`. All of Python's state is in the WebAssembly heap, so copying the heap
 * back after a run undoes whatever the run changed or leaked, in any module. It even revives an interpreter
 * that has exited or overflowed its stack.
 */

import { type Emscripten, heapEnd } from "./emscripten.ts";

const MIB = 2 ** 20;
const PAGE = 2 ** 16;
const EACCES = 2;
/** A heap never shrinks. A worker that has grown by more than this is replaced. */
const MAX_GROWTH = 128 * MIB;

export class Checkpoint {
  readonly #module: Emscripten;
  readonly #heap: Uint8Array;
  readonly #streams: Set<object | null>;
  readonly #folder: string;
  readonly #functions: number;
  readonly #stack: number;
  /** Whether JavaScript points into the heap, as it does once `asyncio` has set a timer. */
  #entangled = false;

  constructor(module: Emscripten) {
    this.#module = module;
    this.#heap = module.HEAPU8.slice(0, heapEnd(module));
    this.#streams = new Set(module.FS.streams);
    this.#folder = module.FS.cwd();
    this.#functions = module.wasmTable.length;
    this.#stack = module.stackSave();
  }

  /** Runs `work` within a memory limit. Files lie outside the heap, so it may not write them. */
  confine<Result>(memoryMib: number, onGrowth: (bytes: number) => void, work: () => Result): Result {
    const { FS, memory, finalizationRegistry: proxies } = this.#module;
    const [permissions, grow, register] = [FS.nodePermissions, memory.grow, proxies.register];
    const limit = this.#heap.length + memoryMib * MIB;
    FS.nodePermissions = (node, wanted) =>
      wanted.includes("w") && !FS.isChrdev(node.mode) ? EACCES : permissions(node, wanted);
    memory.grow = (pages: number) => {
      if (memory.buffer.byteLength + pages * PAGE > limit) throw new RangeError("Over the memory limit");
      onGrowth(pages * PAGE);
      return grow.call(memory, pages);
    };
    proxies.register = () => {
      this.#entangled = true;
    };
    try {
      return work();
    } finally {
      FS.nodePermissions = permissions;
      memory.grow = grow;
      proxies.register = register;
    }
  }

  /** Whether a rewind would give back the interpreter as it was, at much the same size. */
  get canRewind(): boolean {
    const { FS, HEAPU8, wasmTable } = this.#module;
    return (
      !this.#entangled &&
      HEAPU8.length <= this.#heap.length + MAX_GROWTH &&
      wasmTable.length === this.#functions &&
      [...this.#streams].every((stream) => !stream || FS.streams.includes(stream))
    );
  }

  rewind(): void {
    const { FS, HEAPU8 } = this.#module;
    for (const stream of FS.streams) if (stream && !this.#streams.has(stream)) FS.close(stream);
    FS.chdir(this.#folder);
    HEAPU8.set(this.#heap);
    this.#module.stackRestore(this.#stack);
  }
}
