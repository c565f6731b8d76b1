import type { Status, TestInfo, TestResult } from "../runtime";
import { Icon, type IconName } from "../shell/Icon.tsx";
import { Failure, type FailureContext, Sentence } from "./Failure.tsx";
import { formatPoints } from "./run.ts";

type State = Status | "waiting" | "running";

const LOOKS: Record<State, [label: string, icon: IconName]> = {
  passed: ["Passed", "check"],
  failed: ["Failed", "cross"],
  error: ["Error", "warning"],
  timeout: ["Timed out", "clock"],
  memory: ["Out of memory", "warning"],
  crashed: ["Crashed", "warning"],
  skipped: ["Skipped", "ring"],
  waiting: ["Not run", "ring"],
  running: ["Running", "spinner"],
};

interface TestListProps extends FailureContext {
  results: TestResult[];
  /** The tests that have no result yet. */
  pending: TestInfo[];
  running: boolean;
}

/** Failures come first, and the first of them is open, so that what to fix is in sight. */
export function TestList({ results, pending, running, ...context }: TestListProps) {
  const failures = results.filter((test) => test.status !== "passed");
  const passes = results.filter((test) => test.status === "passed");
  return (
    <ul class="tests" aria-label="Tests">
      {[...failures, ...passes].map((test) => (
        <li key={test.id} data-status={test.status}>
          {test.detail || test.message ? (
            <details open={test === failures[0]}>
              <summary class="test-row">
                <Row test={test} state={test.status} />
                <Icon name="right" />
              </summary>
              {test.detail ? (
                <Failure detail={test.detail} {...context} />
              ) : (
                <pre class="failure">{test.message}</pre>
              )}
            </details>
          ) : (
            <div class="test-row">
              <Row test={test} state={test.status} />
            </div>
          )}
        </li>
      ))}
      {pending.map((test, index) => (
        <li key={test.id}>
          <div class="test-row">
            <Row test={test} state={running && index === 0 ? "running" : "waiting"} />
          </div>
        </li>
      ))}
    </ul>
  );
}

function Row({ test, state }: { test: TestInfo & { points?: number }; state: State }) {
  const [label, icon] = LOOKS[state];
  const plain = ["passed", "failed", "waiting", "running"].includes(state);
  return (
    <>
      <span class={`state ${state}`}>
        <Icon name={icon} />
      </span>
      <span class="title">
        <Sentence text={test.title} />
      </span>
      {test.secret && (
        <span class="secret">
          <Icon name="lock" />
          Secret
        </span>
      )}
      <span class={plain ? "visually-hidden" : `state ${state}`}>{label}</span>
      {test.points !== undefined && (
        <span class="points">
          {formatPoints(test.points)}/{formatPoints(test.max_points)}
        </span>
      )}
    </>
  );
}
