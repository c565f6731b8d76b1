/** Reads a runtime's files, from a server or a folder. */

import { Decompress } from "fzstd";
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
      return new Response(counted.pipeThrough(new DecompressionStream("gzip"))).blob().then(unpacked);
    });
  }
  const [script, wasm, archives] = await Promise.all([
    inflate(manifest.script),
    inflate(manifest.wasm),
    Promise.all(manifest.archives.map(inflate)),
  ]);
  return { script, wasm, archives };
}

const ZSTANDARD_MAGIC = 0x28b52ffd;
/** Small enough to be decoded between two keystrokes. */
const SLICE_BYTES = 2 ** 17;

/** The largest files hold Zstandard inside their gzip. Few browsers can decode that themselves. */
async function unpacked(file: Blob): Promise<Blob> {
  if (file.size < 4 || new DataView(await file.slice(0, 4).arrayBuffer()).getUint32(0) !== ZSTANDARD_MAGIC)
    return file;
  const parts: BlobPart[] = [];
  const decoder = new Decompress((part) => parts.push(part as Uint8Array<ArrayBuffer>));
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    const slice = await file.slice(start, start + SLICE_BYTES).arrayBuffer();
    decoder.push(new Uint8Array(slice), start + SLICE_BYTES >= file.size);
  }
  return new Blob(parts);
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
