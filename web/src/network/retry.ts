/** How long to wait for an answer, and between tries. */

const FIRST_PAUSE_MS = 500;
/** Short, since a deadline may be near. */
const LONGEST_PAUSE_MS = 5000;
const FIRST_TIMEOUT_MS = 10_000;
const LONGEST_TIMEOUT_MS = 60_000;

/** The pause after so many failures in a row. It varies, so that a class does not return all at once. */
export function backoffMs(failures: number): number {
  return Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** (failures - 1)) * (0.75 + Math.random() / 4);
}

/** Every other try gets longer: a stalled request is soon replaced, and a slow network still gets through. */
export function timeoutMs(failures: number): number {
  return failures % 2 ? Math.min(LONGEST_TIMEOUT_MS, FIRST_TIMEOUT_MS * (failures + 2)) : FIRST_TIMEOUT_MS;
}

/** Resolves after that time, or sooner if the network comes back or `signal` is aborted. */
export function pause(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      removeEventListener("online", end);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    addEventListener("online", end);
    signal?.addEventListener("abort", end);
  });
}

/** Waits for `work`, but no longer than that. It goes on meanwhile, and its failure is ignored. */
export function atMost<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, ms));
  return Promise.race([work.catch(() => undefined), timeout]);
}
