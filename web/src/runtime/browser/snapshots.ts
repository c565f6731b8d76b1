/** Keeps the interpreter's snapshot between visits: one for each site. Without it a start is only slower. */

import { openDB } from "idb";

const STORE = "snapshots";

interface Saved {
  version: string;
  snapshot: Blob;
}

const database = () => openDB("replay-lab-runtime", 1, { upgrade: (made) => made.createObjectStore(STORE) });
const site = (manifestUrl: URL) => new URL(".", manifestUrl).href;
// The manifest's name hashes every file. Pyodide sets itself up by what the browser supports.
const version = (manifestUrl: URL) => `${manifestUrl.href} ${navigator.userAgent}`;

export async function findSnapshot(manifestUrl: URL): Promise<Blob | null> {
  try {
    const saved: Saved | undefined = await (await database()).get(STORE, site(manifestUrl));
    return saved?.version === version(manifestUrl) ? saved.snapshot : null;
  } catch {
    return null;
  }
}

export function keepSnapshot(manifestUrl: URL, snapshot: Blob): void {
  const saved: Saved = { version: version(manifestUrl), snapshot };
  database()
    .then((opened) => opened.put(STORE, saved, site(manifestUrl)))
    .catch((error) => console.warn("Python will start more slowly: its snapshot was not stored.", error));
}
