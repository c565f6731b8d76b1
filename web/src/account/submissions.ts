/** Submissions that the server holds. The newest of each problem is stored in the browser, for every tab. */

import { useEffect } from "preact/hooks";
import type { Submission as Outcome, PastSubmission } from "../network/schema.ts";
import { type Entry, localKey } from "../storage/database.ts";
import { readLocal, useLocal, writeLocal } from "../storage/local.ts";
import { assignmentOf } from "./assignments.ts";
import { apiWithRetry, refresh, type Session } from "./session.ts";

/** It is stored under its problem, so it need not name it. */
export type Submission = Omit<PastSubmission, "problem">;

const POLL_SECONDS = 10;

const latestKey = (user: string, slug: string) => localKey(user, `submission:${slug}`);

export function readLatest(user: string, slug: string): Submission | null {
  return readLocal(latestKey(user, slug));
}

export function storeLatest(user: string, slug: string, submission: Submission | null): void {
  writeLocal(latestKey(user, slug), submission);
}

/** Newest first. */
export function fetchSubmissions(
  user: string,
  query: { problem: string; verdict?: string; limit?: string },
  signal: AbortSignal,
): Promise<Submission[]> {
  return apiWithRetry(user, `submissions?${new URLSearchParams(query)}`, { signal });
}

export function asEntry(user: string, slug: string, { id, code, report, received }: Submission): Entry {
  return { user, slug, kind: "submission", code, at: Date.parse(received), report, submission: id };
}

/** The user's newest submission from any device, followed until it has its result. */
export function useLatestSubmission(session: Session | null, slug: string): Submission | null {
  const user = session?.user ?? null;
  const latest = useLocal<Submission>(user && latestKey(user, slug));
  const announced = session?.me?.activity[slug]?.submission;
  const held = assignmentOf(session?.me, slug)?.held;
  const signedIn = Boolean(session?.me);
  useEffect(() => {
    if (user === null || !signedIn || !(announced || latest)) return;
    const aborter = new AbortController();
    // A refusal means that the user is signed out, which the session tells them.
    follow(user, slug, aborter.signal).catch(() => {});
    return () => aborter.abort();
  }, [user, signedIn, slug, announced?.id, announced?.graded_at, held, latest?.id]);
  return latest;
}

/** Stores the server's newest submission, which `get` fetches. Resolves to it, unless it is out of date. */
export async function renewLatest(
  user: string,
  problem: string,
  get: (path: string) => Promise<Submission[]>,
) {
  const before = readLatest(user, problem)?.id;
  const [latest = null] = await get(`submissions?problem=${problem}&limit=1`);
  // A submission that was confirmed meanwhile is newer than this answer.
  if (readLatest(user, problem)?.id !== before) return null;
  storeLatest(user, problem, latest);
  return latest;
}

async function follow(user: string, problem: string, signal: AbortSignal): Promise<void> {
  let latest = await renewLatest(user, problem, (path) => apiWithRetry(user, path, { signal }));
  if (!latest || latest.report) return;
  const { id } = latest;
  while (!latest.report) {
    const outcome = await apiWithRetry<Outcome>(user, `submissions/${id}`, { wait: POLL_SECONDS, signal });
    if (readLatest(user, problem)?.id !== id) return;
    latest = { ...latest, ...outcome } as Submission;
    storeLatest(user, problem, latest);
  }
  refresh();
}
