/** Reads a runtime's files, from a server or a folder. */

import type { Files, Manifest } from "./protocol.ts";

export type ByteStream = ReadableStream<Uint8Array<ArrayBuffer>>;

/** Gives `read` a file's bytes. After a failure it may do so again, from the start. */
export type Open = (name: string, read: (body: ByteStream) => Promise<Blob>) => Promise<Blob>;

export async function readFiles(
  manifest: Manifest,
  open: Open,
  onProgress: (fraction: number) => void,
): Promise<Files> {
  let received = 0;
  // The files come gzipped, as a plain file host compresses nothing.
  function inflate(name: string): Promise<Blob> {
    // Bytes that come a second time are no progress.
    let furthest = 0;
    return open(name, (body) => {
      let position = 0;
      const counted = observed(body, (length) => {
        position += length;
        if (position <= furthest) return;
        received += position - furthest;
        furthest = position;
        onProgress(Math.min(1, received / manifest.bytes));
      });
      return new Response(counted.pipeThrough(new DecompressionStream("gzip"))).blob();
    });
  }
  const [script, wasm, archives] = await Promise.all([
    inflate(manifest.script),
    inflate(manifest.wasm),
    Promise.all(manifest.archives.map(inflate)),
  ]);
  return { script, wasm, archives };
}

/** The same stream, which tells `onChunk` the length of each chunk that passes. */
export function observed(stream: ByteStream, onChunk: (length: number) => void): ByteStream {
  return stream.pipeThrough(
    new TransformStream({
      transform(chunk: Uint8Array<ArrayBuffer>, output) {
        onChunk(chunk.length);
        output.enqueue(chunk);
      },
    }),
  );
}
