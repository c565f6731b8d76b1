/** One request to the server's API, and the two ways in which it can fail. */

import { backoffMs, timeoutMs } from "../network/retry.ts";
import { siteUrl } from "../pages/data.ts";

/** The server said no, and would say so again. The message says why. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** No usable answer came. The request may or may not have taken effect, and is worth repeating. */
export class Unanswered extends Error {
  constructor(
    message = "The server could not be reached.",
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

export interface Request {
  method?: "POST" | "PUT";
  body?: unknown;
  headers?: Record<string, string>;
  /** Seconds for which the server may hold the request. */
  wait?: number;
  /** How many tries have failed before this one. */
  failures?: number;
  signal?: AbortSignal;
  /** Whether it should outlive the page. */
  keepalive?: boolean;
}

/** The slowest upload that is waited for: 80 kbit/s. */
const UPLOAD_BYTES_PER_MS = 10;

export async function api<Answer>(path: string, request: Request = {}): Promise<Answer> {
  const { method, wait, failures = 0, signal, keepalive } = request;
  const body = JSON.stringify(request.body);
  const headers = { ...(body && { "Content-Type": "application/json" }), ...request.headers };
  const url = siteUrl(`api/v1/${path}${wait ? `?wait=${wait}` : ""}`);
  const aborter = new AbortController();
  const abort = () => aborter.abort();
  const limit = timeoutMs(failures) + 1000 * (wait ?? 0) + (body?.length ?? 0) / UPLOAD_BYTES_PER_MS;
  const timer = setTimeout(abort, limit);
  signal?.addEventListener("abort", abort);
  try {
    const init = { method, headers, body, keepalive, signal: aborter.signal };
    const response = await fetch(url, { cache: "no-store", ...init }).catch(() => null);
    const answer = await response?.json().catch(() => null);
    signal?.throwIfAborted();
    if (response?.ok && answer) return answer;
    throw response ? failure(response, answer?.detail) : new Unanswered();
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
}

/** Our server always gives a `detail`. Any other answer is a proxy's or a captive portal's. */
function failure({ status, headers }: Response, detail: unknown): Error {
  const ours = typeof detail === "string";
  if (status === 413) return new Refused(ours ? detail : "The code is too large to send.", status);
  if (!ours) return new Unanswered();
  if (status < 500 && status !== 429) return new Refused(detail, status);
  return new Unanswered(detail, 1000 * Number(headers.get("Retry-After")) || 0);
}

/** `crypto.randomUUID` is missing on plain HTTP. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** The pause before the next try. */
export function retryDelayMs(error: unknown, failures: number): number {
  return Math.max(backoffMs(failures), error instanceof Unanswered ? error.retryAfterMs : 0);
}
