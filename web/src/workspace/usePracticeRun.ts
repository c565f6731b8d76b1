/** Runs the hidden tests, one run at a time: in the browser, or on the server if they need it. */

import { useRef, useState } from "preact/hooks";
import { practise } from "../account/practice.ts";
import { LOCAL, session } from "../account/session.ts";
import { atMost } from "../network/retry.ts";
import type { ProblemPage } from "../pages/data.ts";
import type { Phase, Run } from "../results/run.ts";
import { type Python, type Report, Stopped, type TestResult } from "../runtime";
import { archivesOf, type Payload, type Tests } from "./useTests.ts";
import { whyNoPractice } from "./whereTestsRun.ts";

/** A verdict waits no longer than this, from the press of the button, to learn that its tests are current. */
const REVALIDATION_MS = 1000;
/** A verdict is stored before it is shown, since the student may then leave. It waits no longer than this. */
const STORING_MS = 500;
/** Most runs end sooner than this, and drawing their results one by one would only slow them. */
const PROGRESS_MS = 300;

export interface PracticeRun {
  run: Run | null;
  start: (code: string) => void;
  stop: () => void;
  /** Stops the run, and puts another in its place. */
  replace: (run: Run | null) => void;
}

export function usePracticeRun(
  problem: ProblemPage,
  python: Python,
  tests: Tests,
  store: (code: string, report: Report) => Promise<unknown>,
): PracticeRun {
  const where = problem.server_only.length > 0 ? "server-practice" : "browser";
  const [run, show] = useState<Run | null>(null);
  const active = useRef<{ code: string; stop: () => void } | null>(null);
  const stop = () => active.current?.stop();

  const start = async (code: string) => {
    // A second press changes nothing; a press after an edit replaces the run.
    if (active.current?.code === code) return;
    stop();
    const aborter = new AbortController();
    const { signal } = aborter;
    const update = (phase: Phase) => signal.aborted || show({ where, code, ...phase });
    const slow = new Promise((resolve) => setTimeout(resolve, PROGRESS_MS));
    const end = (phase: Phase) => {
      if (signal.aborted) return;
      update(phase);
      aborter.abort();
      active.current = null;
    };
    let results: TestResult[] = [];
    const checkCanRun = (payload: Payload | null) => {
      const obstacle = whyNoPractice(problem, payload?.tests);
      if (obstacle) throw new Error(obstacle);
    };
    const grade = async (payload: Payload) => {
      checkCanRun(payload);
      results = [];
      if (payload.archives.length > 0) update({ phase: "running", results, downloading: true });
      const archives = await archivesOf(payload);
      signal.throwIfAborted();
      update({ phase: "running", results });
      const onResult = (result: TestResult) => {
        results = [...results.filter(({ id }) => id !== result.id), result];
        slow.then(() => update({ phase: "running", results }));
      };
      return python.grade(payload.json, code, onResult, archives);
    };
    const inBrowser = async () => {
      // The site is asked for newer tests while the old ones run, so that asking costs no time.
      const revalidated = atMost(REVALIDATION_MS, tests.revalidate());
      const used = await tests.held();
      const report = await grade(used);
      await revalidated;
      const newest = await tests.held();
      return newest.json === used.json ? report : grade(newest);
    };
    const onServer = () => {
      checkCanRun(tests.payload);
      tests.revalidate();
      const onQueued = () => update({ phase: "running", results, queued: true });
      return practise(session.value?.user ?? LOCAL, { problem: problem.slug, code }, signal, onQueued);
    };
    const stopThis = () => {
      end({ phase: "stopped", results });
      python.stop();
    };

    active.current = { code, stop: stopThis };
    update({ phase: "running", results });
    try {
      const report = await (where === "browser" ? inBrowser() : onServer());
      signal.throwIfAborted();
      await atMost(STORING_MS, store(code, report));
      end({ phase: "graded", report });
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      end(error instanceof Stopped ? { phase: "stopped", results } : { phase: "ungraded", reason });
    }
  };

  const replace = (other: Run | null) => {
    stop();
    show(other);
  };
  return { run, start, stop, replace };
}
