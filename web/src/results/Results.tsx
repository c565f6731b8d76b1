/** The results region. Scripts wait on its `data-verdict`. */

import type { ComponentChildren } from "preact";
import { site } from "../pages/data.ts";
import type { Report, TestInfo } from "../runtime";
import { Icon } from "../shell/Icon.tsx";
import { type FailureContext, Sentence } from "./Failure.tsx";
import { Notices } from "./Notices.tsx";
import { type Change, type Run, resultsOf, verdictOf } from "./run.ts";
import { TestList } from "./TestList.tsx";
import { Verdict } from "./Verdict.tsx";
import "./results.css";

interface ResultsProps extends FailureContext {
  run: Run | null;
  change: Change;
  tests: TestInfo[];
  pythonReady: boolean;
  /** Whether practice runs are made on the server. */
  remote: boolean;
  /** Why the tests cannot be run as practice, if they cannot. */
  obstacle: string | null;
  /** What the student can do after a pass. */
  onward: ComponentChildren;
  /** The offer to search for the wrong line. */
  findLine: ComponentChildren;
  onSubmitAgain: () => void;
}

export function Results({
  run,
  change,
  tests,
  pythonReady,
  remote,
  obstacle,
  onward,
  findLine,
  onSubmitAgain,
  ...context
}: ResultsProps) {
  const verdict = verdictOf(run);
  const report = run?.phase === "graded" ? run.report : null;
  const results = run && report?.verdict !== "invalid" ? resultsOf(run) : [];
  const unfinished = !run || run.phase === "running" || run.phase === "stopped";
  const pending = unfinished ? tests.filter((test) => !results.some(({ id }) => id === test.id)) : [];
  const running = run?.phase === "running" && run.where === "browser" && pythonReady && !run.downloading;
  return (
    <section class="results" aria-label="Results" data-verdict={verdict} data-changed={change ?? undefined}>
      {run ? (
        <Verdict run={run} change={change} pythonReady={pythonReady} onSubmitAgain={onSubmitAgain} />
      ) : obstacle ? (
        <div class="callout warn">
          <Icon name="warning" />
          <p>{obstacle}</p>
        </div>
      ) : (
        <p class="muted">
          {tests.length > 0 &&
            `These tests run ${remote ? "on the server" : "in your browser"}, as practice. `}
          {site.backend &&
            `Handing in adds any secret tests, and only ${remote ? "that" : "the server’s"} result counts.`}
        </p>
      )}
      {verdict === "passed" && !change && onward}
      {report && <Findings report={report} onLine={context.onLine} />}
      {report && <Notices report={report} onLine={context.onLine} />}
      {findLine}
      {results.length + pending.length > 0 && (
        <TestList results={results} pending={pending} running={running} {...context} />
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

function Findings({ report, onLine }: { report: Report; onLine: (line: number) => void }) {
  const { advice, hint, message, line } = report;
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
      {advice && (
        <div class="callout warn diagnosis">
          <Icon name="bulb" />
          <p>
            <strong>From your instructor: </strong>
            <Sentence text={advice} />
          </p>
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
