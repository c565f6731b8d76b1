/** Which result is on show. A practice run and a hand-in go on side by side, and neither ends the other. */

import { useEffect, useState } from "preact/hooks";
import { type Session, serverTime } from "../account/session.ts";
import { asEntry } from "../account/submissions.ts";
import type { ProblemPage } from "../pages/data.ts";
import { isUnderWay, type Run, type Where } from "../results/run.ts";
import type { Python } from "../runtime";
import { useHandIn } from "./useHandIn.ts";
import { usePracticeRun } from "./usePracticeRun.ts";
import type { Tests } from "./useTests.ts";
import type { Work } from "./useWork.ts";

export interface Grading {
  run: Run | null;
  /** The last hand-in, while something else is on show. */
  background: Run | null;
  start: (where: Where, code: string) => void;
  submitAgain: (code: string) => void;
  /** Stops what is on show. */
  stop: () => void;
  /** Shows a past run, or with null nothing. */
  show: (run: Run | null) => void;
  showHandIn: () => void;
}

export function useGrading(
  session: Session | null,
  problem: ProblemPage,
  python: Python,
  tests: Tests,
  remember: Work["remember"],
): Grading {
  const [watchingHandIn, setWatchingHandIn] = useState(false);
  const handIn = useHandIn(session, problem, watchingHandIn);
  const practice = usePracticeRun(problem, python, tests, (code, report) =>
    remember({ kind: "run", code, report, at: serverTime() }),
  );

  const { latest } = handIn;
  useEffect(() => {
    if (session && latest?.report) remember(asEntry(session.user, problem.slug, latest));
  }, [latest]);
  // It may have been started before a reload, or in another tab.
  const unfinished = isUnderWay(handIn.run) || handIn.run?.phase === "ungraded";
  useEffect(() => {
    if (unfinished && !practice.run) setWatchingHandIn(true);
  }, [unfinished]);

  const showHandIn = () => {
    practice.stop();
    setWatchingHandIn(true);
  };
  const show = (run: Run | null) => {
    practice.replace(run);
    setWatchingHandIn(false);
  };
  const start = (where: Where, code: string) => {
    if (where !== "server") {
      setWatchingHandIn(false);
      practice.start(code);
    } else {
      showHandIn();
      tests.revalidate();
      handIn.submit(code);
    }
  };
  const stop = () => {
    const { run } = handIn;
    if (!watchingHandIn) practice.stop();
    else if (run?.phase === "running") show({ ...run, phase: "stopped" });
    else handIn.stopTrying();
  };

  return {
    run: watchingHandIn ? handIn.run : practice.run,
    background: watchingHandIn ? null : handIn.run,
    start,
    submitAgain: handIn.submitAgain,
    stop,
    show,
    showHandIn,
  };
}
