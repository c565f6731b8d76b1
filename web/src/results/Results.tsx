/** The results region. Scripts wait on its `data-verdict`. */

import type { ComponentChildren } from "preact";
import { site } from "../pages/data.ts";
import type { Report, TestInfo } from "../runtime";
import { Icon, type IconName } from "../shell/Icon.tsx";
import { type FailureActions, Sentence } from "./Failure.tsx";
import { formatPoints, headline, type Run, resultsOf, verdictOf } from "./run.ts";
import { TestList } from "./TestList.tsx";
import "./results.css";

const ICONS: Record<string, IconName> = {
  passed: "passed",
  failed: "failed",
  invalid: "failed",
  stopped: "stop",
};

interface ResultsProps extends FailureActions {
  run: Run | null;
  tests: TestInfo[];
  pythonReady: boolean;
  /** What the student can do after a pass. */
  onward: ComponentChildren;
}

export function Results({ run, tests, pythonReady, onward, ...actions }: ResultsProps) {
  const verdict = verdictOf(run);
  const report = run?.phase === "graded" ? run.report : null;
  const results = run && report?.verdict !== "invalid" ? resultsOf(run) : [];
  const unfinished = !run || run.phase === "running" || run.phase === "stopped";
  const pending = unfinished ? tests.filter((test) => !results.some(({ id }) => id === test.id)) : [];
  const running = run?.phase === "running" && run.where === "browser" && pythonReady;
  return (
    <section class="results" aria-label="Results" data-verdict={verdict}>
      {run ? (
        <div class={`verdict ${verdict ?? "running"}`}>
          <Icon name={verdict ? (ICONS[verdict] ?? "warning") : "spinner"} />
          <div>
            <h2>{headline(run, pythonReady)}</h2>
            <p>{provenance(run)}</p>
          </div>
          {report && report.score !== null && report.max_score > 0 && (
            <p class="score">
              <strong>{formatPoints(report.score)}</strong> / {formatPoints(report.max_score)} points
            </p>
          )}
        </div>
      ) : (
        <p class="muted">
          {tests.length > 0 && "These tests run in your browser, as practice. "}
          {site.backend && "Handing in adds any secret tests, and only the server’s result counts."}
        </p>
      )}
      {verdict === "passed" && onward}
      {report && <Findings report={report} onLine={actions.onLine} />}
      {results.length + pending.length > 0 && (
        <TestList results={results} pending={pending} running={running} {...actions} />
      )}
      {report?.output && (
        <div class="box printed">
          <div class="box-title">Printed by your code</div>
          <pre class="code">{report.output}</pre>
        </div>
      )}
    </section>
  );
}

function provenance(run: Run): string {
  if (run.phase === "ungraded") return run.reason;
  if (run.phase === "graded" && run.report.verdict === "grader_error")
    return "This is not a mark. Try again.";
  if (run.where === "browser") {
    return site.backend
      ? "Practice, in your browser. Only the server’s result counts."
      : "Practice, in your browser.";
  }
  if (run.phase === "stopped")
    return "The server goes on grading what it received. See History for the result.";
  return run.phase === "graded" ? "Graded on the server." : "Secret tests included.";
}

function Findings({ report, onLine }: { report: Report; onLine: (line: number) => void }) {
  const { hint, message, line } = report;
  return (
    <>
      {message && (
        <div class="box message">
          {line && (
            <div class="box-title">
              <button type="button" class="link" onClick={() => onLine(line)}>
                Go to line {line}
              </button>
            </div>
          )}
          <pre class="code">{message}</pre>
        </div>
      )}
      {hint && (
        <div class="callout warn diagnosis">
          <Icon name="bulb" />
          <p>
            <strong>Hint: </strong>
            <Sentence text={hint} />
          </p>
        </div>
      )}
    </>
  );
}
