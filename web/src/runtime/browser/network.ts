/** Makes the runtime's requests on a network that drops, refuses or stalls them. */

import { type ByteStream, observed } from "../files.ts";

/** The pauses before a request's second attempt, and each later one. */
const RETRY_DELAYS_MS = [500, 1500, 4000];
/** An attempt is given up when nothing has arrived for this long. */
const STALL_MS = 15_000;
/** Besides every 5xx, these say "not now": Request Timeout and Too Many Requests. */
const TEMPORARY_STATUSES = [408, 429];

/** A failure that another attempt would only repeat. */
class Refused extends Error {}

export class Network {
  /** Says that something has arrived. Requests share a link, so one may wait while another moves. */
  readonly #activity = new EventTarget();

  /** Gives `read` the file's body, once more from its start after each failure. */
  download<Result>(url: URL, read: (body: ByteStream) => Promise<Result>): Promise<Result> {
    return this.retry(url, async (signal, first) => {
      const failed = `${url.pathname} could not be downloaded`;
      // What went wrong before may be in the browser's cache by now.
      const response = await fetch(url, { signal, cache: first ? "default" : "reload" }).catch((cause) => {
        throw new Error(`${failed}. Is the connection down?`, { cause });
      });
      const { ok, status, body } = response;
      if (!ok || !body) {
        const temporary = status >= 500 || TEMPORARY_STATUSES.includes(status);
        throw new (temporary ? Error : Refused)(`${failed}: the server answered ${status}.`);
      }
      this.#noteActivity();
      return read(observed(body, () => this.#noteActivity())).catch((cause) => {
        throw new Error(`${url.pathname} arrived damaged or incomplete.`, { cause });
      });
    });
  }

  /** Calls `attempt` until it succeeds, a few times at most. Its signal is aborted if it fails or stalls. */
  async retry<Result>(
    url: URL,
    attempt: (signal: AbortSignal, first: boolean) => Promise<Result>,
  ): Promise<Result> {
    for (let failures = 0; ; failures++) {
      try {
        return await this.#unlessStalled(url, (signal) => attempt(signal, failures === 0));
      } catch (error) {
        const delay = RETRY_DELAYS_MS[failures];
        if (error instanceof Refused || delay === undefined) throw error;
        await new Promise((resolve) => setTimeout(resolve, delay));
      }
    }
  }

  async #unlessStalled<Result>(url: URL, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const aborter = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let restartTimer = () => {};
    const stalled = new Promise<never>((_, reject) => {
      const giveUp = () =>
        reject(new Error(`The download of ${url.pathname} stalled. Is the connection down?`));
      restartTimer = () => {
        clearTimeout(timer);
        timer = setTimeout(giveUp, STALL_MS);
      };
    });
    restartTimer();
    this.#activity.addEventListener("activity", restartTimer);
    try {
      return await Promise.race([work(aborter.signal), stalled]);
    } catch (error) {
      aborter.abort();
      throw error;
    } finally {
      clearTimeout(timer);
      this.#activity.removeEventListener("activity", restartTimer);
    }
  }

  #noteActivity(): void {
    this.#activity.dispatchEvent(new Event("activity"));
  }
}
