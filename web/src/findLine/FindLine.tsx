import type { ProblemPage } from "../pages/data.ts";
import type { Change, Run } from "../results/run.ts";
import type { Python } from "../runtime";
import type { Tests } from "../workspace/useTests.ts";

interface FindLineProps {
  /** Null where the browser cannot run the problem. */
  python: Python | null;
  problem: ProblemPage;
  tests: Tests;
  run: Run | null;
  change: Change;
  onLine: (line: number) => void;
}

export function FindLine(_props: FindLineProps) {
  return null;
}
