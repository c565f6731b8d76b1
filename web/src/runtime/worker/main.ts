/** The worker: one Python interpreter that does one job at a time. Chromium and Node run the same script. */

import type { Boot, Death, FromWorker, Job } from "../protocol.ts";
import { boot, MAIN } from "./boot.ts";
import { Checkpoint } from "./checkpoint.ts";
import { type Emscripten, runPython } from "./emscripten.ts";

const post: (message: FromWorker) => void = self.postMessage.bind(self);
/** The last lines that Python wrote to its own standard error. They explain a fault. */
let errors: string[] = [];

export async function start(request: Boot): Promise<void> {
  // Pyodide leaves some failures of its start unhandled, and would never finish.
  self.onunhandledrejection = ({ reason }) => die(reason);
  try {
    const { module, snapshot } = await boot(request, (line) => {
      errors = [...errors.slice(-11), line.slice(0, 500)];
    });
    if (snapshot) post({ type: "snapshot", snapshot });
    serve(module);
    post({ type: "done", spent: false });
  } catch (error) {
    die(error);
  }
}

function serve(module: Emscripten): void {
  openChannel(module);
  let checkpoint: Checkpoint | null = null;
  self.onmessage = ({ data: job }: MessageEvent<Job>) => {
    errors = [];
    try {
      if (job.memoryMib === null) {
        checkpoint = null;
        run(module, job);
        post({ type: "done", spent: false });
        return;
      }
      checkpoint ??= new Checkpoint(module);
      checkpoint.confine(job.memoryMib, () => run(module, job));
      const spent = !checkpoint.canRewind;
      post({ type: "done", spent });
      if (!spent) checkpoint.rewind();
    } catch (error) {
      die(error);
    }
  };
}

/** Each write to /dev/driver is one event. */
function openChannel({ FS }: Emscripten): void {
  const decoder = new TextDecoder();
  const device = FS.makedev(80, 0);
  FS.registerDevice(device, {
    write(_stream, heap, offset, length) {
      post({ type: "event", json: decoder.decode(heap.slice(offset, offset + length)) });
      return length;
    },
  });
  FS.mkdev("/dev/driver", device);
}

function run(module: Emscripten, job: Job): void {
  // JSON text, quoted as JSON once more, is a Python string literal.
  const literal = JSON.stringify(JSON.stringify(job));
  if (!runPython(module, `${MAIN}.serve(${literal})`)) {
    throw new Error("The job raised an exception.");
  }
}

function die(error: unknown): void {
  post({ type: "died", cause: causeOf(error) });
}

function causeOf(error: unknown): Death {
  const { name, message, status } = Object(error);
  if (name === "ExitStatus") return { kind: "exit", detail: String(status) };
  if (/call stack|too much recursion/i.test(message)) return { kind: "recursion", detail: message };
  return { kind: "fault", detail: [message ?? String(error), ...errors].join("\n") };
}
