/** What the page says of a run. */

import { site } from "../pages/data.ts";
import type { Report } from "../runtime";
import { formatTime } from "../shell/time.ts";
import type { Change, Run } from "./run.ts";

export function describeReport({ verdict, tests, message, held }: Report): string {
  // The words are those of grader/judge/submission/forbid.py.
  if (message?.startsWith("This problem does not allow")) return "Your code breaks a rule";
  if (verdict === "invalid") return "Your code did not load";
  if (verdict === "grader_error") return "The grader had a fault";
  const passed = tests.filter((test) => test.status === "passed").length;
  if (held) return tests.length ? `${passed} of ${tests.length} visible tests passed` : "Handed in";
  if (verdict === "passed") return passed === 1 ? "The test passed" : `All ${passed} tests passed`;
  return `${passed} of ${tests.length} ${tests.length === 1 ? "test" : "tests"} passed`;
}

export function headline(run: Run, pythonReady: boolean): string {
  const onServer = run.where === "server";
  switch (run.phase) {
    case "sending":
      return run.lastError ? "Not handed in yet" : "Sending to the server";
    case "running":
      if (onServer) return run.queued ? "Received, and waiting its turn" : "Received, and being graded";
      if (run.where === "server-practice") return run.queued ? "Waiting for the server" : "Running the tests";
      if (run.downloading) return "Downloading the problem’s files";
      return pythonReady || run.results.length > 0 ? "Running the tests" : "Waiting for Python to load";
    case "graded":
      return describeReport(run.report);
    case "stopped":
      return onServer && !run.received ? "Stopped before it was confirmed" : "Stopped";
    case "ungraded":
      return onServer ? "Not handed in" : "Not graded";
  }
}

/** The sentence under the headline: where the run stands, and whether it counts. */
export function standing(run: Run, change: Change): string {
  if (run.phase === "ungraded") return run.reason;
  if (run.where === "server") return standingOnServer(run, change);
  if (change)
    return `${change === "code" ? "Your code has" : "The tests have"} changed since. Run the tests again.`;
  if (run.phase === "graded" && run.report.verdict === "grader_error")
    return "This is not a mark. Try again.";
  if (run.where === "server-practice")
    return "Practice, on the server. It uses no attempt, and only Submit counts.";
  return `Practice, in your browser.${site.backend ? " Only the server’s result counts." : ""}`;
}

function standingOnServer(run: Run, change: Change): string {
  if (run.phase === "sending") {
    if (!run.lastError) return "It is not handed in until the server confirms it.";
    return `${run.lastError} This page keeps trying, and uses one attempt at most. Your work counts from when the server receives it.`;
  }
  if (!run.received) return "Take it as not handed in. If it did arrive, it will appear here.";
  const when = formatTime(run.received);
  if (run.phase === "stopped") return `The server received it ${when}, and stopping does not withdraw it.`;
  if (run.phase !== "graded") return `Handed in ${when}. Secret tests included.`;
  if (change === "code")
    return `Handed in ${when}. Your code has changed since, and the changes are not handed in.`;
  if (change === "tests") return `Handed in ${when}. The tests have changed since.`;
  if (run.repeated) return `You handed in this same code ${when}, so it was not sent again.`;
  if (run.report.held) return `Handed in ${when}. Secret tests and marks are held until they are released.`;
  return `Graded on the server. Handed in ${when}.`;
}

/** What a screen reader is told. */
export function announcement(run: Run, pythonReady: boolean): string {
  const parts = [headline(run, pythonReady)];
  if (run.phase === "ungraded" || run.phase === "sending" || run.repeated) parts.push(standing(run, null));
  if (run.phase === "graded") {
    const { message, advice, hint, tests, notices } = run.report;
    const failure = tests.find((test) => test.status !== "passed");
    if (message) parts.push(message);
    else if (failure) parts.push(`First failure: ${failure.title}`);
    if (notices?.length) parts.push("Parts of your file were left out: see the notices");
    if (advice) parts.push(`From your instructor: ${advice}`);
    if (hint) parts.push(`Hint: ${hint}`);
  }
  return parts.map((part) => part.replace(/\.?$/, ".")).join(" ");
}
