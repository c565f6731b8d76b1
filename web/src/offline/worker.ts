/**
 * The service worker. Files named by their content come from the cache; pages and tests come from the
 * network whenever it answers in time. It keeps nothing that belongs to one person: the API and the classroom
 * are not its business, and a page that not everyone may see comes marked `no-store`.
 *
 * It is served as a classic script, so it must import nothing.
 */

declare const self: ServiceWorkerGlobalScope;

/**
 * How bringing the copy up to date is going. `saving` is followed by one of the others.
 * `unavailable`: this visitor's pages may not be stored, or there is no room for them.
 */
export type Reply = "saving" | "ready" | "unavailable" | "failed";

const ROOT = self.registration.scope;
const CACHE = `replay-lab:1:${ROOT}`;
const LIST = "offline.json";
const IMMUTABLE = /^(app|files|runtime)\//;
const MUTABLE = /^$|^(problems|labs)\/|^(icon\.svg|numpy\.json|theme\.(css|js))$/;
/** The top bar links to it. It is never stored, but offline it gets our page rather than the browser's. */
const MARKS = `${ROOT}class/`;

/** How long the network has to deliver a file of which there is a copy, and a page of which there is none. */
const PATIENCE_MS = 2500;
const PAGE_PATIENCE_MS = 15_000;
/** A download for the copy is given up when no byte has come for this long. */
const STALL_MS = 20_000;
const TRIES = 5;
/** When this many files have failed, it is the network that has. */
const MOST_ERRORS = 10;
/** The page needs the browser's other connections, for Submit above all. */
const PARALLEL_DOWNLOADS = 2;

const sleep = (ms: number) => new Promise<undefined>((resolve) => setTimeout(resolve, ms));
const addressOf = (path: string) => ROOT + path.split("/").map(encodeURIComponent).join("/");

/** The path within the site, or null for an address that this worker leaves alone. */
function pathOf(address: string): string | null {
  if (!address.startsWith(ROOT)) return null;
  try {
    const path = decodeURIComponent(address.slice(ROOT.length).replace(/[?#].*/, ""));
    if (IMMUTABLE.test(path)) return path;
    const page = path.replace(/(^|\/)index\.html$/, "$1");
    return MUTABLE.test(page) ? page : null;
  } catch {
    return null;
  }
}

/** The page asks for Python's files and a problem's past every cache once one has arrived damaged. */
function isRetry(path: string, request?: Request): boolean {
  return /^(files|runtime)\//.test(path) && request?.cache === "reload";
}

/** Rejects if the answer is not the site's own. */
async function download(path: string, { request, signal }: { request?: Request; signal?: AbortSignal }) {
  // The HTTP cache has what the page loaded before this worker ran; "force-cache" would also give back a 502.
  // It cannot be trusted with the rest, unless a script says so: a plain file host revalidates by dates,
  // which a deployment need not move forward.
  const revalidate = request?.mode === "cors" && request.cache === "no-cache";
  const usual = IMMUTABLE.test(path) ? "default" : "no-store";
  const cache = revalidate || isRetry(path, request) ? request?.cache : usual;
  // By Accept the server tells a visitor, whom it sends to sign in, from a script.
  const headers = { Accept: request?.headers.get("Accept") ?? "*/*" };
  const response = await fetch(addressOf(path), { cache, headers, redirect: request?.redirect, signal });
  if (isOutage(response) || (await isForeignPage(path, response))) throw new Error(`No ${path}`);
  return response;
}

/** Whether a proxy is saying that the server behind it is down or busy. A 500 lists a course's errors. */
function isOutage({ status }: Response): boolean {
  return status > 500 || status === 408 || status === 429;
}

/** A captive portal or a filter answers every address with a page of its own. */
async function isForeignPage(path: string, response: Response): Promise<boolean> {
  if (!response.ok || !response.headers.get("Content-Type")?.startsWith("text/html")) return false;
  const marker = path.startsWith("runtime/") ? "worker-src data:" : 'id="page-data"';
  return !(await response.clone().text()).includes(marker);
}

/** Resolves only once the whole body has come, and rejects if it stops coming. */
async function downloadWhole(path: string, request?: Request): Promise<Response> {
  const aborter = new AbortController();
  let timer = setTimeout(() => aborter.abort(), STALL_MS);
  try {
    const response = await download(path, { request, signal: aborter.signal });
    const reader = response.clone().body?.getReader();
    while (reader && !(await reader.read()).done) {
      clearTimeout(timer);
      timer = setTimeout(() => aborter.abort(), STALL_MS);
    }
    return response;
  } finally {
    clearTimeout(timer);
  }
}

/** Makes the cache agree with the response. */
async function keep(path: string, response: Response): Promise<void> {
  const cache = await caches.open(CACHE);
  if (response.ok && !response.redirected && !response.headers.get("Cache-Control")?.includes("no-store")) {
    await cache.put(addressOf(path), response);
  } else if (response.status === 404) {
    await cache.delete(addressOf(path));
  }
}

function kept(path: string): Promise<Response | undefined> {
  return caches.match(addressOf(path), { cacheName: CACHE, ignoreVary: true }).catch(() => undefined);
}

async function answer(event: FetchEvent, path: string): Promise<Response> {
  const { request } = event;
  const copy = isRetry(path, request) ? undefined : await kept(path);
  if (copy && IMMUTABLE.test(path)) return copy;
  // With no copy to fall back on, a file is passed on as it comes, for the page's progress bar.
  const whole = copy || request.mode === "navigate";
  const fetched = whole ? downloadWhole(path, request) : download(path, { request, signal: request.signal });
  // It is stored even if it comes too late for this request.
  event.waitUntil(fetched.then((response) => keep(path, response.clone())).catch(() => {}));
  if (copy) return (await inTime(fetched, PATIENCE_MS)) ?? markedAsCopy(copy);
  return whole ? ((await inTime(fetched, PAGE_PATIENCE_MS)) ?? offlinePage()) : fetched;
}

function markedAsCopy(copy: Response): Response {
  const marked = new Response(copy.body, copy);
  marked.headers.set("Replay-Lab-Copy", "1");
  return marked;
}

function inTime(fetched: Promise<Response>, ms: number): Promise<Response | undefined> {
  return Promise.race([fetched.catch(() => undefined), sleep(ms)]);
}

function offlinePage(): Response {
  const root = ROOT.replace(/[&"<]/g, (character) => `&#${character.charCodeAt(0)};`);
  const html = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Not available offline</title>
<script src="${root}theme.js"></script>
<link rel="stylesheet" href="${root}theme.css">
<main style="max-width: 32em; margin: 15vh auto; padding: 0 24px">
<h1>This page is not available offline</h1>
<p>The site is not answering, and this browser has no copy of the page. Your drafts are safe.</p>
<p><a class="button primary" href="">Try again</a> <a class="button" href="${root}">All problems</a></p>
</main>`;
  return new Response(html, { status: 503, headers: { "Content-Type": "text/html; charset=utf-8" } });
}

async function downloadWithRetries(path: string): Promise<Response> {
  for (let tries = 1; ; tries++) {
    const response = await downloadWhole(path).catch(() => undefined);
    if (response?.ok && !response.redirected) return response;
    if (tries === TRIES || !navigator.onLine) throw new Error(`No ${path}`);
    await sleep(100 * tries);
  }
}

/** `revision:path` of what has been renewed, so that a try which follows a failed one goes on from there. */
const renewed = new Set<string>();

/** A file that fails does not hold up the others. */
async function renewAll(paths: string[], revision: string): Promise<void> {
  const waiting = paths.filter((path) => !renewed.has(`${revision}:${path}`));
  const errors: unknown[] = [];
  const work = async () => {
    for (
      let path = waiting.shift();
      path !== undefined && errors.length < MOST_ERRORS;
      path = waiting.shift()
    ) {
      try {
        await keep(path, await downloadWithRetries(path));
        renewed.add(`${revision}:${path}`);
      } catch (error) {
        errors.push(error);
      }
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_DOWNLOADS }, work));
  if (errors.length > 0) throw errors[0];
}

/** Fetches what the site lists, and drops whatever else is held. */
async function synchronise(onIncomplete: () => void): Promise<void> {
  const response = await downloadWithRetries(LIST);
  const { revision, paths }: { revision: string; paths: string[] } = await response.clone().json();
  const cache = await caches.open(CACHE);
  const held = (await cache.keys()).flatMap((request) => pathOf(request.url) ?? []);
  const changed = (await (await kept(LIST))?.json())?.revision !== revision;
  const wanted = paths.filter((path) => !held.includes(path) || (changed && !IMMUTABLE.test(path)));
  if (wanted.length > 0) onIncomplete();

  // In this order, an interruption leaves no page without the files that it loads.
  await renewAll(
    wanted.filter((path) => IMMUTABLE.test(path)),
    revision,
  );
  await renewAll(
    wanted.filter((path) => !IMMUTABLE.test(path)),
    revision,
  );
  await Promise.all(
    held.filter((path) => !paths.includes(path)).map((path) => cache.delete(addressOf(path))),
  );
  await cache.put(addressOf(LIST), response);
  renewed.clear();
}

async function update(reply: (state: Reply) => void): Promise<void> {
  try {
    await synchronise(() => reply("saving"));
    reply((await kept("")) ? "ready" : "unavailable");
  } catch (error) {
    console.info("The offline copy was not updated:", error);
    reply(Object(error).name === "QuotaExceededError" ? "unavailable" : "failed");
  }
}

let queue: Promise<unknown> = Promise.resolve();

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  queue = queue.then(() => update((state) => event.ports[0]?.postMessage(state)));
  event.waitUntil(queue);
});

self.addEventListener("fetch", (event) => {
  const { method, url, mode } = event.request;
  const path = method === "GET" ? pathOf(url) : null;
  if (path !== null) {
    event.respondWith(answer(event, path));
  } else if (method === "GET" && mode === "navigate" && url === MARKS) {
    event.respondWith(inTime(fetch(event.request), PAGE_PATIENCE_MS).then((page) => page ?? offlinePage()));
  }
});
