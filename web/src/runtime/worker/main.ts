/** The worker: one Python interpreter that does one job at a time. Browsers and Node run the same script. */

import type { BootMessage, Death, FromWorker, Job } from "../protocol.ts";
import { boot, MAIN } from "./boot.ts";
import { Checkpoint } from "./checkpoint.ts";
import { openChannel, pollSignals } from "./devices.ts";
import { type Emscripten, runPython } from "./emscripten.ts";

const post: (message: FromWorker, options?: StructuredSerializeOptions) => void = self.postMessage.bind(self);
/** The last lines that Python wrote to its own standard error. They explain a fault. */
let errors: string[] = [];

export async function start(request: BootMessage): Promise<void> {
  const fail = (error: unknown) => post({ type: "done", spent: true, death: causeOf(error) });
  // Pyodide leaves some failures of its start unhandled, and would never finish.
  self.onunhandledrejection = ({ reason }) => fail(reason);
  try {
    const { module, snapshot } = await boot(request, (line) => {
      errors = [...errors.slice(-11), line.slice(0, 500)];
    });
    if (snapshot)
      post({ type: "snapshot", parts: snapshot }, { transfer: snapshot.map((part) => part.buffer) });
    serve(module);
    post({ type: "done", spent: false });
  } catch (error) {
    fail(error);
  }
}

function serve(module: Emscripten): void {
  openChannel(module, (json) => post({ type: "event", json }));
  let checkpoint: Checkpoint | null = null;
  self.onmessage = ({ data: job }: MessageEvent<Job>) => {
    if (job.memoryMib === null) {
      checkpoint = null;
      module.FS.mkdirTree("/archives");
      for (const [index, archive] of (job.archives ?? []).entries())
        module.FS.writeFile(`/archives/${index}.zip`, new Uint8Array(archive), { canOwn: true });
      const death = run(module, job);
      post({ type: "done", spent: Boolean(death), death });
      return;
    }
    checkpoint ??= new Checkpoint(module);
    const onGrowth = (bytes: number) => post({ type: "growing", bytes });
    const death = checkpoint.confine(job.memoryMib, onGrowth, () => run(module, job));
    const spent = death?.kind === "fault" || !checkpoint.canRewind;
    post({ type: "done", spent, death });
    if (!spent) checkpoint.rewind();
  };
}

function run(module: Emscripten, job: Job): Death | undefined {
  errors = [];
  pollSignals(module, job.ticks ?? false);
  // JSON text, quoted as JSON once more, is a Python string literal.
  const literal = JSON.stringify(JSON.stringify(job));
  try {
    if (!runPython(module, `${MAIN}.serve(${literal})`)) throw new Error("The job raised an exception.");
  } catch (error) {
    return causeOf(error);
  }
}

function causeOf(error: unknown): Death {
  const { name, message = String(error) } = Object(error);
  if (name === "ExitStatus") return { kind: "exit", detail: message };
  if (/call stack|too much recursion/i.test(message)) return { kind: "recursion", detail: message };
  return { kind: "fault", detail: [message, ...errors].join("\n") };
}
