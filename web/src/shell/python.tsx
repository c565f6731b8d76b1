/** The page's one Python, and how far it has loaded. */

import { useEffect, useState } from "preact/hooks";
import { keepOffline } from "../offline/register.ts";
import { site, siteUrl } from "../pages/data.ts";
import { Python, type RuntimeState } from "../runtime";
import { Icon } from "./Icon.tsx";

/** Loading begins when `wanted` turns true, so that it does not hold up what the visitor sees first. */
export function usePython(wanted: boolean): [Python, RuntimeState] {
  const [state, setState] = useState<RuntimeState>({ kind: "loading", progress: 0 });
  const [python] = useState(() => new Python(siteUrl(site.runtime), setState));
  useEffect(() => {
    if (wanted) start(python);
  }, [wanted, python]);
  useEffect(() => {
    // Not sooner, or both would download Python at once.
    if (state.kind !== "loading") keepOffline();
  }, [state.kind]);
  return [python, state];
}

function start(python: Python): void {
  // A failure is shown through the state.
  python.start().catch(() => {});
}

export function PythonStatus({ state }: { state: RuntimeState }) {
  return (
    <span class={`python-status ${state.kind}`} data-python={state.kind}>
      <span class="label" role="status">
        {{ loading: "Loading Python", ready: "Python ready", failed: "Python unavailable" }[state.kind]}
      </span>
      {state.kind === "loading" && <progress aria-label="Loading Python" value={state.progress} />}
    </span>
  );
}

interface FailureProps {
  python: Python;
  reason: string;
  onServer?: () => void;
}

export function PythonFailure({ python, reason, onServer }: FailureProps) {
  return (
    <div class="callout warn" role="alert">
      <Icon name="warning" />
      <div>
        <strong>Python could not start in this browser</strong>
        <p>
          {reason} {onServer && "The server can grade your code instead."}
        </p>
        <div class="row">
          {onServer && (
            <button type="button" class="button primary" onClick={onServer}>
              Grade on the server
            </button>
          )}
          <button type="button" class="button" onClick={() => start(python)}>
            Try again
          </button>
        </div>
      </div>
    </div>
  );
}
