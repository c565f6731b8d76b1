/** Where the student's last hand-in of one problem stands: on its way, refused, queued or graded. */

import { useEffect, useState } from "preact/hooks";
import { amend, handIn, reconcile, useOutbox } from "../account/outbox.ts";
import type { Session } from "../account/session.ts";
import { readLatest, type Submission, useLatestSubmission } from "../account/submissions.ts";
import type { ProblemSummary } from "../pages/data.ts";
import type { Run } from "../results/run.ts";

/** After this long, scripts are told that the server cannot be reached. The page goes on trying. */
const OVERDUE_MS = 15_000;

export interface HandIn {
  run: Run | null;
  /** The newest submission that the server holds. */
  latest: Submission | null;
  /** Hands the code in, unless it is what was last handed in. */
  submit: (code: string) => void;
  /** Hands it in even then. */
  submitAgain: (code: string) => void;
  stopTrying: () => void;
}

/** `watched` says whether the hand-in is on show in full. */
export function useHandIn(session: Session | null, problem: ProblemSummary, watched: boolean): HandIn {
  const { slug } = problem;
  const user = session?.user ?? null;
  const entry = useOutbox(user)[slug];
  const latest = useLatestSubmission(session, slug);
  const [repeated, setRepeated] = useState<string | null>(null);
  const [onShow, setOnShow] = useState<string | null>(null);
  const change = (to: Parameters<typeof amend>[3]) => user && entry && amend(user, slug, entry.key, to);

  useEffect(() => {
    if (user) reconcile(user, slug);
  }, [entry?.key, entry?.stage, latest?.id]);
  // A stop or a refusal is on show until the student turns away. Then the last real submission is.
  useEffect(() => {
    if (!watched) return setOnShow(null);
    if (!entry || entry.stage === "sending" || entry.seen) return;
    setOnShow(entry.key);
    change({ seen: true });
  }, [watched, entry?.key, entry?.stage, entry?.seen]);

  const submitAgain = (code: string) => user && handIn(user, problem, code);
  const submit = (code: string) => {
    const last = user ? readLatest(user, slug) : null;
    const wantedAgain = entry?.code === code && entry.stage === "sending";
    const announced = session?.me?.activity[slug]?.submission;
    const testsChanged = announced?.outdated && announced.id === last?.id;
    if (last?.code !== code || testsChanged || wantedAgain) {
      submitAgain(code);
    } else {
      change(null);
      setRepeated(last.id);
    }
  };

  function current(): Run | null {
    if (entry && (!entry.seen || entry.key === onShow)) {
      const { code, stage, refusal = "", lastError, at } = entry;
      const signedOut = session?.connection === "signed-out";
      const overdue = Boolean(lastError) && (signedOut || Date.now() - at > OVERDUE_MS);
      if (stage === "sending") return { where: "server", code, phase: "sending", lastError, overdue };
      if (stage === "stopped") return { where: "server", code, phase: "stopped", results: [] };
      return { where: "server", code, phase: "ungraded", reason: refusal };
    }
    if (!latest) return null;
    const { id, code, received, report, state } = latest;
    const known = { where: "server", code, received, repeated: repeated === id } as const;
    if (report) return { ...known, phase: "graded", report };
    const grading = state === "running" && session?.connection === "connected";
    return { ...known, phase: "running", results: [], queued: !grading };
  }

  return {
    run: current(),
    latest,
    submit,
    submitAgain,
    stopTrying: () => entry?.stage === "sending" && change({ stage: "stopped" }),
  };
}
