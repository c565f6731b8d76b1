/** Reads a runtime's files, from a server or a folder. */

import type { Files, Manifest } from "./protocol.ts";

export async function readFiles(
  manifest: Manifest,
  open: (name: string) => Promise<ReadableStream<Uint8Array<ArrayBuffer>>>,
  onProgress: (fraction: number) => void,
): Promise<Files> {
  let received = 0;
  // The files come gzipped, as a plain file host compresses nothing.
  async function inflate(name: string): Promise<Blob> {
    const counter = new TransformStream({
      transform(chunk: Uint8Array<ArrayBuffer>, output) {
        received += chunk.length;
        onProgress(Math.min(1, received / manifest.bytes));
        output.enqueue(chunk);
      },
    });
    const stream = (await open(name)).pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).blob().catch((cause) => {
      throw new Error(`${name} arrived damaged or incomplete.`, { cause });
    });
  }
  const [script, wasm, archives] = await Promise.all([
    inflate(manifest.script),
    inflate(manifest.wasm),
    Promise.all(manifest.archives.map(inflate)),
  ]);
  return { script, wasm, archives };
}
