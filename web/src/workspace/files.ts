/** Files to and from the student's own disk. */

import { site } from "../pages/data.ts";

const DOWNLOAD_LIFETIME_MS = 60_000;

/** Rejects, with a message for the student, a file that the editor should not take. */
export async function readUpload(file: File): Promise<string> {
  const refusal = (cause: string) => new Error(`${file.name} ${cause} Your code is unchanged.`);
  if (/\.ipynb$/i.test(file.name))
    throw refusal("is a notebook. Export it as a .py file, or paste its code.");
  const limit = site.max_code_kib;
  if (file.size > limit * 1024) throw refusal(`is larger than the limit of ${limit} KiB.`);
  const text = await file
    .arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(() => null);
  if (text === null || text.includes("\0")) throw refusal("is not UTF-8 text. Save it as UTF-8.");
  if (!text.trim()) throw refusal("is empty.");
  return text;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Saves a file. A string is saved as Python source. */
export function download(name: string, content: string | Blob): void {
  const link = document.createElement("a");
  const file = typeof content === "string" ? new Blob([content], { type: "text/x-python" }) : content;
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  // A browser may read the address only once the student has agreed to the download.
  setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_LIFETIME_MS);
}
