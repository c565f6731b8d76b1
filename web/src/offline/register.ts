import { site, siteUrl } from "../pages/data.ts";

/** Has the service worker bring its copy of the site up to date. Call it once the page has what it needs. */
export async function keepOffline(): Promise<void> {
  if (site.reload) return;
  try {
    await navigator.serviceWorker.register(siteUrl("sw.js"));
    const { active } = await navigator.serviceWorker.ready;
    const channel = new MessageChannel();
    channel.port1.onmessage = () => {
      document.documentElement.dataset.offline = "ready";
    };
    active?.postMessage({ page: location.href }, [channel.port2]);
  } catch {
    // Plain HTTP and some private windows have no service workers. The site still works online.
  }
}
