/** Sets up the runtime in a page. */

import { readFiles } from "../files.ts";
import type { Manifest } from "../protocol.ts";
import type { Host } from "../supply.ts";
import { isolatedWorkers } from "./isolation.ts";
import { findBoot, keepBoot } from "./saved.ts";

/** Long enough for a first run to have the processor to itself, and shorter than a time limit. */
const SPARE_DELAY_MS = 1000;

export async function openHost(manifestUrl: URL, onProgress: (fraction: number) => void): Promise<Host> {
  if (!globalThis.WebAssembly) throw new Error("This browser has WebAssembly switched off.");
  const saved = findBoot(manifestUrl);
  const manifest: Manifest = await new Response(await download(manifestUrl)).json();
  return {
    spawn: await isolatedWorkers(new URL(manifest.frame, manifestUrl)),
    saved: await saved,
    readFiles: () => readFiles(manifest, (name) => download(new URL(name, manifestUrl)), onProgress),
    keep: (boot) => keepBoot(manifestUrl, boot),
    spareDelayMs: SPARE_DELAY_MS,
    clock: () => performance.now() / 1000,
  };
}

async function download(url: URL) {
  const response = await fetch(url).catch((cause) => {
    throw new Error(`${url.pathname} could not be downloaded. Is the connection down?`, { cause });
  });
  if (!response.ok || !response.body) {
    throw new Error(`${url.pathname} could not be downloaded: the server answered ${response.status}.`);
  }
  return response.body;
}
