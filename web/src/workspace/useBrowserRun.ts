/** Runs the tests in the browser, one run at a time. */

import { useRef, useState } from "preact/hooks";
import { atMost } from "../network/retry.ts";
import type { Phase, Run } from "../results/run.ts";
import { type Python, type Report, Stopped, type TestResult } from "../runtime";
import type { Payload, Tests } from "./useTests.ts";

/** A verdict waits no longer than this, from the press of the button, to learn that its tests are current. */
const REVALIDATION_MS = 1000;

export interface BrowserRun {
  run: Run | null;
  start: (code: string) => void;
  stop: () => void;
  /** Stops the run, and puts another in its place. */
  replace: (run: Run | null) => void;
}

export function useBrowserRun(
  python: Python,
  tests: Tests,
  onGraded: (code: string, report: Report) => void,
): BrowserRun {
  const [run, show] = useState<Run | null>(null);
  const active = useRef<{ code: string; stop: () => void } | null>(null);
  const stop = () => active.current?.stop();

  const start = async (code: string) => {
    // A second press changes nothing; a press after an edit replaces the run.
    if (active.current?.code === code) return;
    stop();
    const aborter = new AbortController();
    const { signal } = aborter;
    const update = (phase: Phase) => signal.aborted || show({ where: "browser", code, ...phase });
    const end = (phase: Phase) => {
      if (signal.aborted) return;
      update(phase);
      aborter.abort();
      active.current = null;
    };
    let results: TestResult[] = [];
    const grade = ({ json, tests }: Payload) => {
      signal.throwIfAborted();
      if (tests.length === 0) throw new Error("All the tests of this problem run on the server.");
      results = [];
      return python.grade(json, code, (result) => {
        results = [...results.filter(({ id }) => id !== result.id), result];
        update({ phase: "running", results });
      });
    };
    const stopThis = () => {
      end({ phase: "stopped", results });
      python.stop();
    };

    active.current = { code, stop: stopThis };
    update({ phase: "running", results });
    try {
      // The site is asked for newer tests while the old ones run, so that asking costs no time.
      const revalidated = atMost(REVALIDATION_MS, tests.revalidate());
      const used = await tests.held();
      let report = await grade(used);
      await revalidated;
      const newest = await tests.held();
      if (newest.json !== used.json) report = await grade(newest);
      signal.throwIfAborted();
      end({ phase: "graded", report });
      onGraded(code, report);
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
