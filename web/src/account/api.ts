/** The server's routes, as far as the pages use them. */

import { siteUrl } from "../pages/data.ts";
import type { Report } from "../runtime";

export interface Submission {
  id: string;
  state: "queued" | "running" | "graded";
  report: Report | null;
}

export interface PastSubmission extends Submission {
  code: string;
  received: string;
}

/** The server answered, and its message says why the answer is no. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

export async function api<Answer>(path: string, init?: RequestInit): Promise<Answer> {
  const response = await fetch(siteUrl(`api/v1/${path}`), { cache: "no-store", ...init });
  if (response.ok) return response.json();
  const body = await response.json().catch(() => null);
  const detail = typeof body?.detail === "string" ? body.detail : `The server answered ${response.status}.`;
  throw new Refused(detail, response.status);
}

export function pastSubmissions(slug: string): Promise<PastSubmission[]> {
  return api(`submissions?problem=${slug}`);
}

const FIRST_WAIT_SECONDS = 2;
const POLL_SECONDS = 10;
const RETRY_MS = 2000;

/** Hands in the code and waits for its report. `onWaiting` is called once the server holds it. */
export async function submit(
  problem: string,
  code: string,
  signal: AbortSignal,
  onWaiting: (state: Submission["state"]) => void,
): Promise<{ id: string; report: Report }> {
  // No signal here: to stop waiting must not leave it in doubt whether the work was handed in.
  let submission = await api<Submission>(`submissions?wait=${FIRST_WAIT_SECONDS}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ problem, code }),
  });
  while (!submission.report) {
    signal.throwIfAborted();
    onWaiting(submission.state);
    try {
      submission = await api<Submission>(`submissions/${submission.id}?wait=${POLL_SECONDS}`, { signal });
    } catch (error) {
      // The submission is stored, so it outlasts a lost connection or a restart of the server.
      if (error instanceof Refused && error.status < 500 && error.status !== 429) throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
  return { id: submission.id, report: submission.report };
}
