/** Runs the hidden tests on the server, for a problem that a browser cannot run. */

import { backoffMs, pause } from "../network/retry.ts";
import type { PracticeRun, Report } from "../network/schema.ts";
import { newIdempotencyKey, Refused, retryDelayMs, Unanswered } from "./api.ts";
import { apiAs } from "./session.ts";

const WAIT_SECONDS = 5;
/** Nothing depends on a practice run, so the student is soon told that it failed. */
const TRIES = 3;
/** When the server asks for no longer a pause than this, the page waits and says nothing of it. */
const SHORT_PAUSE_MS = 2000;

/** Rejects with a message for the student. `onQueued` is called if the result is slow to come. */
export async function practise(
  user: string,
  body: { problem: string; code: string },
  signal: AbortSignal,
  onQueued: () => void,
): Promise<Report> {
  const headers = { "Idempotency-Key": newIdempotencyKey() };
  for (let failures = 0; ; ) {
    signal.throwIfAborted();
    try {
      const request = { method: "POST", body, headers, signal, failures, wait: WAIT_SECONDS } as const;
      const { report } = await apiAs<PracticeRun>(user, "practice", request);
      if (report) return report;
      failures = 0;
      onQueued();
      // A server that is stopping answers at once.
      await pause(backoffMs(1), signal);
    } catch (error) {
      if (error instanceof Refused && error.status === 401)
        throw new Error("You are signed out. Sign in, and run the tests again. Your code is kept.");
      if (!(error instanceof Unanswered)) throw error;
      const { message, retryAfterMs } = error;
      if (retryAfterMs > SHORT_PAUSE_MS)
        throw new Error(`${message} Wait ${retryAfterMs / 1000} s, then run them again.`);
      if (retryAfterMs) onQueued();
      else if (++failures === TRIES)
        throw new Error(`${message} This problem’s tests need it. Your code is kept.`);
      await pause(retryDelayMs(error, failures), signal);
    }
  }
}
