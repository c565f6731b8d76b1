/** All that Python gets from the worker: a channel to the driver, and a clock's ticks. */

import type { Emscripten } from "./emscripten.ts";

const SIGALRM = 14;
const TICK_MS = 25;
const MALLINFO_BYTES = 40;
/** Where `uordblks` lies in a `struct mallinfo`. */
const ALLOCATED_OFFSET = 28;

/** Each write to /dev/driver is one event. A read gives the number of bytes that are allocated. */
export function openChannel(module: Emscripten, onEvent: (json: string) => void): void {
  const { FS } = module;
  const decoder = new TextDecoder();
  const device = FS.makedev(80, 0);
  FS.registerDevice(device, {
    write(_stream, heap, offset, length) {
      onEvent(decoder.decode(heap.slice(offset, offset + length)));
      return length;
    },
    read(_stream, heap, offset, length) {
      const [stack, count] = [module.stackSave(), Math.min(length, 4)];
      const info = module.stackAlloc(MALLINFO_BYTES);
      module._mallinfo(info);
      heap.copyWithin(offset, info + ALLOCATED_OFFSET, info + ALLOCATED_OFFSET + count);
      module.stackRestore(stack);
      return count;
    },
  });
  FS.mkdev("/dev/driver", device);
}

/**
 * Has Python poll for signals, and with `ticks` raises SIGALRM regularly.
 *
 * Pyodide checks an interrupt buffer, which is meant to be memory shared with the page. That needs headers
 * that file hosts do not send, so ours is a getter that looks at the clock.
 *
 * Python polls without `ticks` too. WebKit ends a terminated worker only while it runs JavaScript, so an
 * endless loop that stayed in WebAssembly would go on after Stop.
 */
export function pollSignals(module: Emscripten, ticks: boolean): void {
  let last = 0;
  module.Py_EmscriptenSignalBuffer = {
    get 0() {
      if (!ticks) return 0;
      const now = Date.now();
      if (Math.abs(now - last) < TICK_MS) return 0;
      last = now;
      return SIGALRM;
    },
    set 0(_cleared) {},
  };
  module.HEAPU8[module._Py_EMSCRIPTEN_SIGNAL_HANDLING] = 1;
}
