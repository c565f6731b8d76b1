/** One provided file, read-only. Its content is only ever shown as text, or saved. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Editor } from "../editor/Editor.ts";
import type { ProvidedFile } from "../pages/data.ts";
import { Icon } from "../shell/Icon.tsx";
import { readProvided } from "./archives.ts";
import { baseName, download } from "./files.ts";

/** Of a longer file, only this many bytes are shown. */
const SHOWN_BYTES = 256 * 1024;

function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} ${bytes === 1 ? "byte" : "bytes"}`;
  return bytes < 2 ** 20 ? `${Math.round(bytes / 1024)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
}

function decode(bytes: Uint8Array): string {
  // With `stream`, a character that the cut has split is left out.
  return new TextDecoder().decode(bytes.subarray(0, SHOWN_BYTES), { stream: bytes.length > SHOWN_BYTES });
}

/** Give it the file's name as its key. */
export function ProvidedView({ file }: { file: ProvidedFile }) {
  const { name, size, binary } = file;
  const host = useRef<HTMLDivElement>(null);
  const [text, setText] = useState<string | null>(null);
  const [failure, setFailure] = useState<string | null>(null);

  const read = (use: (bytes: Uint8Array<ArrayBuffer>) => void) => {
    setFailure(null);
    readProvided(file).then(use, (error) => setFailure(error.message));
  };
  const load = () => read((bytes) => setText(decode(bytes)));
  const save = () =>
    read((bytes) => download(baseName(name), new Blob([bytes], { type: "application/octet-stream" })));

  useEffect(() => {
    if (!binary) load();
  }, []);
  useLayoutEffect(() => {
    if (text === null || !host.current) return;
    const plain = !name.endsWith(".py");
    const viewer = new Editor(host.current, { label: name, code: text, plain });
    return () => viewer.destroy();
  }, [text]);

  return (
    <>
      <div class="pane-bar">
        <span class="file-name" title={name}>
          {name}
        </span>
        <span class="saved">Read-only · {formatSize(size)}</span>
        <span class="spacer" />
        <button type="button" class="button quiet tool" title="Download" onClick={save}>
          <Icon name="download" />
          <span>Download</span>
        </button>
      </div>
      <div role="status">
        {failure && (
          <p class="notice error">
            <span class="spacer">{failure}</span>
            <button type="button" class="link" onClick={binary || text !== null ? save : load}>
              Try again
            </button>
          </p>
        )}
        {text !== null && size > SHOWN_BYTES && (
          <p class="notice">
            Only the first {formatSize(SHOWN_BYTES)} are shown. Download it to see the rest.
          </p>
        )}
        {text?.includes("\ufffd") && <p class="notice">Bytes that are not UTF-8 are shown as {"\ufffd"}.</p>}
        {binary && (
          <p class="empty">This is not a text file. Your code can open it, and you can download it.</p>
        )}
        {!binary && text === null && !failure && <p class="empty">Loading…</p>}
      </div>
      <div class="editor-host" ref={host} />
    </>
  );
}
