/** A run of the tests, from the press of a button to its end. */

import type { Fault } from "../editor/faultMark.ts";
import type { Report, TestResult } from "../runtime";

/** `server` is a hand-in. The other two are practice. */
export type Where = "browser" | "server-practice" | "server";

export type Phase =
  /** On its way to the server. `lastError` is why the last try failed. */
  | { phase: "sending"; lastError?: string; overdue: boolean }
  | { phase: "running"; results: TestResult[]; queued?: boolean; downloading?: boolean }
  | { phase: "graded"; report: Report }
  | { phase: "stopped"; results: TestResult[] }
  /** It never reached the judge, for a reason that is not the code's fault. */
  | { phase: "ungraded"; reason: string };

export type Run = Phase & {
  where: Where;
  code: string;
  /** When the server received it, if the server has confirmed that. */
  received?: string | number;
  /** Whether Submit was pressed again for this very code, which was then not sent. */
  repeated?: boolean;
};

/** What is no longer as it was when a report was made. */
export type Change = "code" | "tests" | null;

export function isUnderWay(run: Run | null): boolean {
  return run?.phase === "sending" || run?.phase === "running";
}

export function changeSince(run: Run | null, code: string | null, version: string): Change {
  if (run?.phase !== "graded") return null;
  if (code !== null && run.code !== code) return "code";
  return (run.report.problem_version ?? version) === version ? null : "tests";
}

/** The value of `data-verdict`. */
export function verdictOf(run: Run | null): string | undefined {
  if (run?.phase === "graded") return run.report.verdict;
  if (run?.phase === "sending") return run.overdue ? "grader_error" : undefined;
  return run ? { running: undefined, stopped: "stopped", ungraded: "grader_error" }[run.phase] : undefined;
}

export function resultsOf(run: Run): TestResult[] {
  if (run.phase === "graded") return run.report.tests;
  return "results" in run ? run.results : [];
}

/** The place in the code that the report blames, if it blames one. */
export function faultOf(report: Report): Fault | null {
  const firstLine = (text: string | null) => text?.split("\n")[0] ?? "";
  if (report.line) return { line: report.line, column: report.column, message: firstLine(report.message) };
  const detail = report.tests.find((test) => test.detail?.frames.length)?.detail;
  const frame = detail?.frames.at(-1);
  return detail && frame ? { line: frame.line, column: null, message: firstLine(detail.summary) } : null;
}

/** Halves go up, as in the gradebook. */
export function formatPoints(points: number): string {
  return String(Math.floor(points * 100 + 0.5 + 1e-7) / 100);
}
