/** Makes a thread of Node look like a browser's worker, so that it can run the browser's own script. */

import type { MessagePort } from "node:worker_threads";
import type { Boot } from "../protocol.ts";

export function actAsWebWorker(port: MessagePort, clock: () => number): void {
  class WorkerGlobalScope {}
  const scope = Object.assign(new WorkerGlobalScope(), {
    postMessage: (message: unknown) => port.postMessage(message),
    async onmessage({ data }: { data: Boot }) {
      const source = Buffer.from(await data.files.script.arrayBuffer()).toString("base64");
      const worker = await import(/* @vite-ignore */ `data:text/javascript;base64,${source}`);
      await worker.start(data);
    },
  });
  port.on("message", (data) => scope.onmessage({ data }));
  performance.now = () => clock() * 1000;
  Object.assign(globalThis, { WorkerGlobalScope, self: scope, location: "data:,", process: undefined });
}
