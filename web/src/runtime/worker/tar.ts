const BLOCK = 512;
const decoder = new TextDecoder();

/** The files of a ustar archive that holds nothing else, as views of its bytes. */
export function* untar(archive: Uint8Array): Generator<[path: string, content: Uint8Array]> {
  for (let header = 0; archive[header]; ) {
    const field = (offset: number, length: number) => {
      const bytes = archive.subarray(header + offset, header + offset + length);
      return decoder.decode(bytes).replace(/\0+$/, "");
    };
    const [name, size, prefix] = [field(0, 100), Number.parseInt(field(124, 12), 8), field(345, 155)];
    const start = header + BLOCK;
    yield [prefix ? `/${prefix}/${name}` : `/${name}`, archive.subarray(start, start + size)];
    header = start + Math.ceil(size / BLOCK) * BLOCK;
  }
}
