/**
 * Keeps what starts a worker between visits, one for each site: the inflated files and the heap's snapshot,
 * about 80 MB. Without it a start is only slower, so no failure of the storage is passed on.
 */

import { atMost } from "../../network/retry.ts";
import { Connection } from "../../storage/connection.ts";
import { asBlobs, asBuffers } from "../bootBytes.ts";
import type { Boot } from "../protocol.ts";

const STORE = "boots";
/** Another page may hold the storage for as long as it lives. */
const READ_TIMEOUT_MS = 5000;

interface Saved {
  version: string;
  boot: Boot<Blob | ArrayBuffer>;
}

const database = new Connection<{ [STORE]: { key: string; value: Saved } }>("replay-lab-runtime", 1, (made) =>
  made.createObjectStore(STORE),
);
const site = (manifestUrl: URL) => new URL(".", manifestUrl).href;
// The manifest's name hashes every file. Pyodide sets itself up by what the browser supports.
const version = (manifestUrl: URL) => `${manifestUrl.href} ${navigator.userAgent}`;

export async function findBoot(manifestUrl: URL): Promise<Boot | null> {
  const reading = database.transact([STORE], "readonly", ({ store }) => store.get(site(manifestUrl)));
  try {
    const saved = await atMost(READ_TIMEOUT_MS, reading);
    return saved?.version === version(manifestUrl) ? await asBlobs(saved.boot) : null;
  } catch {
    return null;
  }
}

export function keepBoot(manifestUrl: URL, boot: Boot): void {
  function put(boot: Saved["boot"]): Promise<unknown> {
    const saved: Saved = { version: version(manifestUrl), boot };
    return database.transact([STORE], "readwrite", ({ store }) => store.put(saved, site(manifestUrl)));
  }
  // Blobs are read back without a copy. Storage that refuses them, as in a private window, takes buffers.
  put(boot)
    .catch(async () => put(await asBuffers(boot)))
    .catch((error) => console.warn("Python will start more slowly: its snapshot was not stored.", error));
}
