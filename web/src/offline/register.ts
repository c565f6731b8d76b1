import { pause } from "../network/retry.ts";
import { site, siteUrl } from "../pages/data.ts";
import { Observable } from "../shell/observable.ts";
import type { Reply } from "./worker.ts";

/** Null until it is asked for. `unavailable` is for a browser, or a visitor, that can have no copy. */
export const offlineCopy = new Observable<"saving" | "ready" | "unavailable" | null>(null);

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 60_000;
let started = false;

/** Has the service worker bring its copy of the site up to date. Call it once the page has what it needs. */
export async function keepOffline(): Promise<void> {
  if (site.reload || started) return;
  started = true;
  // Plain HTTP and some private windows have no service workers. The site still works online.
  if (!navigator.serviceWorker) return offlineCopy.set("unavailable");
  offlineCopy.set((await hasCopy()) ? "ready" : "saving");
  for (let delay = FIRST_RETRY_MS; ; delay = Math.min(2 * delay, LONGEST_RETRY_MS)) {
    const reply = await synchronise().catch((error) => (error instanceof TypeError ? "failed" : null));
    if (reply !== "failed") {
      offlineCopy.set(reply ?? "unavailable");
      if (reply) document.documentElement.dataset.offline = "ready";
      return;
    }
    await pause(delay);
  }
}

/** The worker stores the list last, so with it and the front page an earlier copy is whole. */
async function hasCopy(): Promise<boolean> {
  const find = (path: string) => caches.match(siteUrl(path), { ignoreVary: true });
  return Promise.all(["offline.json", ""].map(find)).then(
    (found) => found.every(Boolean),
    () => false,
  );
}

/** Rejects with a TypeError if the worker could not be downloaded, and otherwise if it is not allowed. */
async function synchronise(): Promise<Reply> {
  const { serviceWorker } = navigator;
  const registration = await serviceWorker.register(siteUrl("sw.js"));
  if (!registration) throw new Error("Service workers are switched off.");
  const { active } = await serviceWorker.ready;
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => (data === "saving" ? offlineCopy.set(data) : resolve(data));
    // A newer worker has taken over, so this one may never reply.
    active?.addEventListener("statechange", () => active.state === "redundant" && resolve("failed"));
    // The worker of an earlier release reads `page`.
    active?.postMessage({ page: location.href }, [port2]);
  });
}
