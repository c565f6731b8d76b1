/**
 * The service worker. Files named by their content come from the cache; pages and tests come from the
 * network whenever it answers. It keeps nothing that belongs to one person: the API and the classroom
 * are not its business, and a page that not everyone may see comes marked `no-store`.
 *
 * It is served as a classic script, so it must import nothing.
 */

declare const self: ServiceWorkerGlobalScope;

const ROOT = self.registration.scope;
const CACHE = `replay-lab:1:${ROOT}`;
const LIST = "offline.json";
const IMMUTABLE = /^(app|runtime)\//;
const MUTABLE = /^$|^(problems|labs)\/|^(icon\.svg|numpy\.json|theme\.(css|js))$/;

/** The path within the site, or null for an address that this worker leaves alone. */
function pathOf(address: string): string | null {
  if (!address.startsWith(ROOT)) return null;
  const path = address.slice(ROOT.length).replace(/[?#].*/, "");
  if (IMMUTABLE.test(path)) return path;
  const page = path.replace(/(^|\/)index\.html$/, "$1");
  return MUTABLE.test(page) ? page : null;
}

function download(path: string, request?: Request): Promise<Response> {
  // The HTTP cache has what the page loaded before this worker ran. It cannot be trusted with the rest:
  // a plain file host revalidates by dates, which a deployment need not move forward.
  const cache = IMMUTABLE.test(path) ? "force-cache" : "no-store";
  // By Accept the server tells a visitor, whom it sends to sign in, from a script.
  const headers = { Accept: request?.headers.get("Accept") ?? "*/*" };
  return fetch(ROOT + path, { cache, headers, redirect: request?.redirect });
}

/** Makes the cache agree with the response. */
async function keep(path: string, response: Response): Promise<void> {
  const cache = await caches.open(CACHE);
  if (response.ok && !response.redirected && !response.headers.get("Cache-Control")?.includes("no-store")) {
    await cache.put(ROOT + path, response);
  } else if (response.status >= 400 && response.status < 500) {
    await cache.delete(ROOT + path);
  }
}

function kept(path: string): Promise<Response | undefined> {
  return caches.match(ROOT + path, { cacheName: CACHE, ignoreVary: true });
}

async function answer(event: FetchEvent, path: string): Promise<Response> {
  const copy = IMMUTABLE.test(path) ? await kept(path) : undefined;
  if (copy) return copy;
  try {
    const response = await download(path, event.request);
    // A proxy is saying that the server behind it is down.
    if (response.status > 500) return (await kept(path)) ?? response;
    event.waitUntil(keep(path, response.clone()));
    return response;
  } catch {
    return (await kept(path)) ?? Response.error();
  }
}

async function refresh(path: string): Promise<void> {
  if (IMMUTABLE.test(path) && (await kept(path))) return;
  const response = await download(path);
  if (response.status >= 500 || (IMMUTABLE.test(path) && !response.ok)) throw new Error(`No ${path}`);
  await keep(path, response);
}

/** Fetches what the site lists. A new revision also renews or drops whatever else is held. */
async function synchronise(page: string | null): Promise<void> {
  const response = await download(LIST);
  const list: { revision: string; paths: string[] } = await response.clone().json();
  const cache = await caches.open(CACHE);
  const held = (await cache.keys()).flatMap((request) => pathOf(request.url) ?? []);
  const changed = (await (await kept(LIST))?.json())?.revision !== list.revision;
  // The first page of a visit, and its tests, were fetched before this worker could see them.
  const visited = page?.startsWith("problems/") ? [page, `${page}tests.json`] : [page ?? ""];
  const paths = [...new Set([...list.paths, ...visited, ...held.filter((path) => !IMMUTABLE.test(path))])];
  const wanted = paths.filter((path) => changed || !held.includes(path));

  // In this order, an interruption leaves no page without the files that it loads.
  await Promise.all(wanted.filter((path) => IMMUTABLE.test(path)).map(refresh));
  await Promise.all(wanted.filter((path) => !IMMUTABLE.test(path)).map(refresh));
  await Promise.all(held.filter((path) => !paths.includes(path)).map((path) => cache.delete(ROOT + path)));
  await cache.put(ROOT + LIST, response);
}

let queue = Promise.resolve();

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

self.addEventListener("message", (event) => {
  queue = queue
    .then(() => synchronise(pathOf(event.data.page)))
    .then(() => event.ports[0]?.postMessage("ready"))
    .catch((error) => console.info("The offline copy was not updated:", error));
  event.waitUntil(queue);
});

self.addEventListener("fetch", (event) => {
  const path = event.request.method === "GET" ? pathOf(event.request.url) : null;
  if (path !== null) event.respondWith(answer(event, path));
});
