/**
 * Starts workers that can reach nothing of the visitor's.
 *
 * A worker made from a `data:` address has an opaque origin, so the site's cookies, storage and caches are
 * closed to it. It inherits the content security policy of the frame that makes it, which allows no
 * connection. The page hands it every file.
 */

import type { Spawn } from "../interpreter.ts";
import { failure } from "../protocol.ts";

const LOADER = `onmessage = ({ data }) =>
  import("data:text/javascript," + encodeURIComponent(new TextDecoder().decode(data.files.script))).then(
    (worker) => worker.start(data),
    (error) => reportError(error),
  );`;

/** Aborting `signal` removes the frame. */
export async function isolatedWorkers(frameUrl: URL, signal: AbortSignal): Promise<Spawn> {
  const frame = Object.assign(document.createElement("iframe"), { hidden: true, src: frameUrl.href });
  signal.addEventListener("abort", () => frame.remove());
  await new Promise((resolve) => {
    frame.onload = resolve;
    document.head.append(frame);
  });
  // An error page in its place would make workers with no policy.
  const policy = frame.contentDocument?.querySelector("meta[http-equiv=Content-Security-Policy]");
  if (!policy?.getAttribute("content")?.startsWith("default-src 'none'; worker-src data:;")) {
    throw new Error(`The page could not open ${frameUrl.pathname} in a frame.`);
  }
  const { Worker } = frame.contentWindow as unknown as typeof globalThis;
  return (receive) => {
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(LOADER)}`, { type: "module" });
    worker.onmessage = ({ data }) => receive(data);
    worker.onerror = ({ message }) => receive(failure(message || "The worker did not start."));
    return {
      post: (message, transfer) => worker.postMessage(message, transfer),
      terminate: () => worker.terminate(),
    };
  };
}
