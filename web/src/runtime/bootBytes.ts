/** Converts a boot between Blobs and buffers. */

import type { Boot } from "./protocol.ts";

/** New buffers, which the caller may transfer. */
export function asBuffers(boot: Boot<Blob>): Promise<Boot<ArrayBuffer>> {
  return convert(boot, (blob) => blob.arrayBuffer());
}

export function asBlobs(boot: Boot<Blob | ArrayBuffer>): Promise<Boot<Blob>> {
  return convert(boot, async (bytes) => (bytes instanceof Blob ? bytes : new Blob([bytes])));
}

export function buffersOf({ files, snapshot }: Boot<ArrayBuffer>): ArrayBuffer[] {
  return [files.script, files.wasm, ...files.archives, ...(snapshot ? [snapshot] : [])];
}

async function convert<From, To>(boot: Boot<From>, each: (bytes: From) => Promise<To>): Promise<Boot<To>> {
  const [script, wasm, archives, snapshot] = await Promise.all([
    each(boot.files.script),
    each(boot.files.wasm),
    Promise.all(boot.files.archives.map(each)),
    boot.snapshot ? each(boot.snapshot) : null,
  ]);
  return { files: { script, wasm, archives }, snapshot };
}
