/** The head of the results: how a run went, in a line or two. */

import { Icon, type IconName } from "../shell/Icon.tsx";
import { type Change, formatPoints, isUnderWay, type Run, verdictOf } from "./run.ts";
import { headline, standing } from "./wording.ts";

const ICONS: Record<string, IconName> = {
  passed: "passed",
  failed: "failed",
  invalid: "failed",
  stopped: "stop",
  running: "spinner",
  stale: "clock",
};

/** The class that colours a run. */
function lookOf(run: Run): string {
  return run.phase === "sending" && run.lastError ? "grader_error" : (verdictOf(run) ?? "running");
}

interface VerdictProps {
  run: Run;
  change: Change;
  pythonReady: boolean;
  onSubmitAgain: () => void;
}

export function Verdict({ run, change, pythonReady, onSubmitAgain }: VerdictProps) {
  const look = change ? "stale" : lookOf(run);
  const report = run.phase === "graded" ? run.report : null;
  return (
    <div class={`verdict ${look}`}>
      <Icon name={isUnderWay(run) ? "spinner" : (ICONS[look] ?? "warning")} />
      <div>
        <h2>
          {change && `Earlier ${change}: `}
          {headline(run, pythonReady)}
        </h2>
        <p>
          {standing(run, change)}{" "}
          {run.repeated && report && change !== "code" && (
            <button type="button" class="link" onClick={onSubmitAgain}>
              Hand it in again
            </button>
          )}
        </p>
      </div>
      {report && report.score !== null && report.max_score > 0 && (
        <p class="score">
          <strong>{formatPoints(report.score)}</strong> / {formatPoints(report.max_score)} points
        </p>
      )}
    </div>
  );
}

/** The last hand-in, in one line, while something else is on show. */
export function HandInSummary({ run, onShow }: { run: Run | null; onShow: () => void }) {
  return (
    <p class="hand-in" role="status">
      {run && (
        <button type="button" class={`button quiet ${lookOf(run)}`} onClick={onShow}>
          <Icon name={ICONS[lookOf(run)] ?? "warning"} />
          <span>
            {run.phase === "graded" && "Handed in: "}
            {headline(run, true)}
          </span>
        </button>
      )}
    </p>
  );
}
