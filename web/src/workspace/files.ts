/** Files to and from the student's own disk. */

import { site } from "../pages/data.ts";
import { isNotebook, notebookText } from "./notebook.ts";

const DOWNLOAD_LIFETIME_MS = 60_000;
const MAX_NOTEBOOK_MIB = 32;

/** Rejects, with a message for the student, a file that the editor should not take. */
export async function readUpload(file: File): Promise<string> {
  const refusal = (cause: string) => new Error(`${file.name} ${cause} Your code is unchanged.`);
  const limit = site.max_code_kib;
  const tooLarge = `is larger than the limit of ${limit} KiB.`;
  const notebook = isNotebook(await file.slice(0, 1024).text());
  if (!notebook && file.size > limit * 1024) throw refusal(tooLarge);
  if (file.size > MAX_NOTEBOOK_MIB * 2 ** 20)
    throw refusal(`is larger than the limit of ${MAX_NOTEBOOK_MIB} MiB. Clear its outputs.`);
  const text = await file
    .arrayBuffer()
    .then((bytes) => new TextDecoder("utf-8", { fatal: true }).decode(bytes))
    .catch(() => null);
  if (text === null || text.includes("\0")) throw refusal("is not UTF-8 text. Save it as UTF-8.");
  if (!text.trim()) throw refusal("is empty.");
  if (!notebook) return text;
  let code: string;
  try {
    code = notebookText(text);
  } catch {
    throw refusal("is not a readable notebook. Save or download it again.");
  }
  if (!code) throw refusal("has no code cell with anything in it.");
  if (new Blob([code]).size > limit * 1024) throw refusal(`has code that ${tooLarge}`);
  return code;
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
