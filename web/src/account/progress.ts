/** How far a user has come, from what the server and this browser know together. */

import { useEffect, useState } from "preact/hooks";
import { type ProblemSummary, site } from "../pages/data.ts";
import { readDraft } from "../storage/drafts.ts";
import { readPass, record } from "../storage/history.ts";
import { assignmentOf } from "./assignments.ts";
import { isUnsent } from "./draftSync.ts";
import type { Session } from "./session.ts";
import { asEntry, fetchSubmissions } from "./submissions.ts";

/**
 * `practised` has passed in the browser, on a site where only the server's verdict counts.
 * `outdated` has passed only tests that have been changed since.
 * `held` has been handed in, and its result is not released.
 */
export type Progress = "new" | "started" | "practised" | "outdated" | "held" | "solved";

export const PROGRESS_LABELS: Record<Progress, string> = {
  new: "Not started",
  started: "In progress",
  practised: "Ready to hand in",
  outdated: "Passed earlier tests",
  held: "Handed in",
  solved: "Solved",
};

/** A pass on the server stands until it is regraded. One in the browser has to be repeated. */
export function countsAsSolved(progress: Progress): boolean {
  return progress === "solved" || (progress === "outdated" && site.backend);
}

export function hasPassed(progress: Progress): boolean {
  return !["new", "started", "held"].includes(progress);
}

async function progressOf({ user, me }: Session, { slug, starter, version }: ProblemSummary) {
  const [pass, draft] = await Promise.all([readPass(user, slug), readDraft(user, slug)]);
  const activity = me?.activity[slug];
  const current = (pass?.version ?? version) === version;
  if (activity?.submission && assignmentOf(me, slug)?.held) return "held";
  if (activity?.last_pass) return activity.last_pass.outdated ? "outdated" : "solved";
  if (site.backend ? !me && pass?.onServer : pass) return current ? "solved" : "outdated";
  if (pass && current) return "practised";
  // This browser's draft is the newest, unless another device has saved over it.
  const elsewhere =
    activity?.draft && activity.draft.revision > (draft?.at ?? 0) && !isUnsent(user, slug, draft);
  const edited = elsewhere ? activity.draft?.started : draft && draft.code !== starter;
  return edited || pass || activity?.submission ? "started" : "new";
}

/** By slug; null until the browser's stores have been read. They are read again when `changes` do. */
export function useProgress(session: Session | null, problems: ProblemSummary[], ...changes: unknown[]) {
  const [known, setKnown] = useState<Map<string, Progress> | null>(null);
  useEffect(() => {
    if (!session) return;
    let wanted = true;
    const entries = problems.map(async (each) => [each.slug, await progressOf(session, each)] as const);
    Promise.all(entries).then((found) => wanted && setKnown(new Map(found)));
    return () => {
      wanted = false;
    };
  }, [session, ...changes]);
  return known;
}

/** Fetches the server's newest pass, if this browser has none as new. Resolves to its code. */
export async function fetchNewerPass({ user, me }: Session, problem: string, signal: AbortSignal) {
  const received = me?.activity[problem]?.last_pass?.received;
  if (!received || ((await readPass(user, problem))?.at ?? 0) >= Date.parse(received)) return null;
  const [submission] = await fetchSubmissions(user, { problem, verdict: "passed", limit: "1" }, signal);
  // Stored, so that a lab has it offline too.
  if (submission) await record(asEntry(user, problem, submission)).catch(() => {});
  return submission?.code ?? null;
}
