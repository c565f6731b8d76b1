/** Makes a thread of Node look like a browser's worker, so that it can run the browser's own script. */

import type { MessagePort } from "node:worker_threads";
import type { BootMessage } from "../protocol.ts";

export function actAsWebWorker(port: MessagePort, clock: () => number): void {
  class WorkerGlobalScope {}
  const scope = Object.assign(new WorkerGlobalScope(), {
    postMessage: (message: unknown, options?: { transfer: ArrayBuffer[] }) =>
      port.postMessage(message, options?.transfer),
    async onmessage({ data }: { data: BootMessage }) {
      const source = Buffer.from(data.files.script).toString("base64");
      const worker = await import(/* @vite-ignore */ `data:text/javascript;base64,${source}`);
      await worker.start(data);
    },
  });
  port.on("message", (data) => scope.onmessage({ data }));
  performance.now = () => clock() * 1000;
  Object.assign(globalThis, { WorkerGlobalScope, self: scope, location: "data:,", process: undefined });
}
