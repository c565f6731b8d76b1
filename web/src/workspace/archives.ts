/** The zip files of grader/site/archives.py. Each is downloaded once, and only what is asked for is inflated. */

import { unzipSync } from "fflate";
import { type ProblemPage, type ProvidedFile, siteUrl } from "../pages/data.ts";
import { Network } from "../runtime/browser/network.ts";
import type { ByteStream } from "../runtime/files.ts";

type Bytes = Uint8Array<ArrayBuffer>;

const PROVIDED = "provided/";
const network = new Network();
const downloads = new Map<string, Promise<Blob>>();

export function fetchArchive(path: string): Promise<Blob> {
  const download =
    downloads.get(path) ??
    network.download(siteUrl(path), readZip).catch((cause) => {
      downloads.delete(path);
      const advice = "Check the connection and try again, or reload the page. Your code is kept.";
      throw new Error(`The problem’s files could not be downloaded. ${advice}`, { cause });
    });
  downloads.set(path, download);
  return download;
}

/** A captive portal answers every address with a page of its own. */
async function readZip(body: ByteStream): Promise<Blob> {
  const blob = await new Response(body).blob();
  if ((await blob.slice(0, 2).text()) !== "PK") throw new Error("It is not a zip file.");
  return blob;
}

async function unzip(path: string, only?: string): Promise<Record<string, Bytes>> {
  const bytes = new Uint8Array(await (await fetchArchive(path)).arrayBuffer());
  return unzipSync(bytes, { filter: ({ name }) => only === undefined || name === only }) as Record<
    string,
    Bytes
  >;
}

export async function readProvided({ archive, name }: ProvidedFile): Promise<Bytes> {
  return (await unzip(archive, PROVIDED + name))[PROVIDED + name] as Bytes;
}

/** All of an exercise but the student's code, by path within its folder. */
export async function readExercise({ instructions, provided }: ProblemPage): Promise<[string, Bytes][]> {
  const entries = async (path: string) => Object.entries(await unzip(path));
  const paths = new Set([instructions, ...provided.map(({ archive }) => archive)]);
  const [own = [], ...others] = await Promise.all([...paths].map(entries));
  return [
    ...own,
    ...others.flat().map(([name, bytes]): [string, Bytes] => [name.slice(PROVIDED.length), bytes]),
  ];
}
