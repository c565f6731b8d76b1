/** A run of the tests, from the press of a button to its end. */

import type { Fault } from "../editor/faultMark.ts";
import type { Report, TestResult } from "../runtime";

export type Where = "browser" | "server";

export type Phase =
  | { phase: "running"; results: TestResult[]; queued?: boolean }
  | { phase: "graded"; report: Report }
  | { phase: "stopped"; results: TestResult[] }
  /** It never reached the judge, for a reason that is not the code's fault. */
  | { phase: "ungraded"; reason: string };

export type Run = { where: Where; code: string } & Phase;

/** The value of `data-verdict`. */
export function verdictOf(run: Run | null): string | undefined {
  if (run?.phase === "graded") return run.report.verdict;
  return run ? { running: undefined, stopped: "stopped", ungraded: "grader_error" }[run.phase] : undefined;
}

export function resultsOf(run: Run): TestResult[] {
  if (run.phase === "graded") return run.report.tests;
  return run.phase === "ungraded" ? [] : run.results;
}

export function describeReport({ verdict, tests }: Report): string {
  if (verdict === "invalid") return "Your code did not load";
  if (verdict === "grader_error") return "The grader had a fault";
  const passed = tests.filter((test) => test.status === "passed").length;
  if (verdict === "passed") return passed === 1 ? "The test passed" : `All ${passed} tests passed`;
  return `${passed} of ${tests.length} ${tests.length === 1 ? "test" : "tests"} passed`;
}

export function headline(run: Run, pythonReady: boolean): string {
  switch (run.phase) {
    case "graded":
      return describeReport(run.report);
    case "stopped":
      return "Stopped";
    case "ungraded":
      return "Not graded";
    case "running":
      if (run.where === "server")
        return run.queued ? "Received, and waiting its turn" : "Grading on the server";
      return pythonReady || run.results.length > 0 ? "Running the tests" : "Waiting for Python to load";
  }
}

/** What a screen reader is told. */
export function announcement(run: Run, pythonReady: boolean): string {
  const parts = [headline(run, pythonReady)];
  if (run.phase === "ungraded") parts.push(run.reason);
  if (run.phase === "graded") {
    const { message, hint, tests } = run.report;
    const failure = tests.find((test) => test.status !== "passed");
    if (message) parts.push(message);
    else if (failure) parts.push(`First failure: ${failure.title}`);
    if (hint) parts.push(`Hint: ${hint}`);
  }
  return parts.map((part) => part.replace(/\.?$/, ".")).join(" ");
}

/** The place in the code that the report blames, if it blames one. */
export function faultOf(report: Report): Fault | null {
  const firstLine = (text: string | null) => text?.split("\n")[0] ?? "";
  if (report.line) return { line: report.line, column: report.column, message: firstLine(report.message) };
  const detail = report.tests.find((test) => test.detail?.frames.length)?.detail;
  const frame = detail?.frames.at(-1);
  return detail && frame ? { line: frame.line, column: null, message: firstLine(detail.summary) } : null;
}

export function formatPoints(points: number): string {
  return String(Number(points.toFixed(2)));
}
