/** Sets up the runtime in a page. */

import { type Open, readFiles } from "../files.ts";
import type { Manifest } from "../protocol.ts";
import type { Host } from "../supply.ts";
import { isolatedWorkers } from "./isolation.ts";
import { Network } from "./network.ts";
import { findBoot, keepBoot } from "./saved.ts";

/** Long enough for a first run to have the processor to itself, and shorter than a time limit. */
const SPARE_DELAY_MS = 1000;

export async function openHost(manifestUrl: URL, onProgress: (fraction: number) => void): Promise<Host> {
  if (!globalThis.WebAssembly) throw new Error("This browser has WebAssembly switched off.");
  const saved = findBoot(manifestUrl);
  const network = new Network();
  const manifest: Manifest = await network.download(manifestUrl, (body) => new Response(body).json());
  const frameUrl = new URL(manifest.frame, manifestUrl);
  const open: Open = (name, read) => network.download(new URL(name, manifestUrl), read);
  return {
    spawn: await network.retry(frameUrl, (signal) => isolatedWorkers(frameUrl, signal)),
    saved: await saved,
    readFiles: () => readFiles(manifest, open, onProgress),
    keep: (boot) => keepBoot(manifestUrl, boot),
    spareDelayMs: SPARE_DELAY_MS,
    clock: () => performance.now() / 1000,
  };
}
