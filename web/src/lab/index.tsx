/** A lab's controls and what its runs find. */

import { useState } from "preact/hooks";
import type { Python } from "../runtime";
import { Icon } from "../shell/Icon.tsx";
import { Field, Methods, unsolved } from "./Controls.tsx";
import { compare } from "./comparison.ts";
import { Findings } from "./Findings.tsx";
import { Picture } from "./Picture.tsx";
import type { LabPayload, Options, Solutions } from "./types";
import { type Run, useRun } from "./useRun.ts";
import { useRunHistory, withRun } from "./useRunHistory.ts";
import "./lab.css";

export type { LabPayload, Solutions };

export interface LabPanelProps {
  lab: LabPayload;
  python: Python;
  solutions: Solutions;
  /** The key under which the runs are stored. */
  user: string;
}

export function LabPanel({ lab, python, solutions, user }: LabPanelProps) {
  const [options, setOptions] = useState(() => defaults(lab));
  const [leftOut, setLeftOut] = useState<Record<string, boolean>>({});
  const history = useRunHistory(user, lab);
  const [run, start] = useRun(lab, python, solutions, history.add);

  const ready = lab.methods.filter((method) => unsolved(method, solutions).length === 0);
  const chosen = ready.map(({ id }) => id).filter((id) => leftOut[id] !== true);
  const running = run?.state === "running";
  const canRun = chosen.length > 0 && !running;
  const runs = compare(lab, solutions, running ? withRun(history.runs, run) : history.runs);

  function onSubmit(event: Event) {
    event.preventDefault();
    if (canRun) start(chosen, normalised(lab, options));
  }

  function status(): string {
    if (running) return run.begun ? "Running" : "Starting";
    if (ready.length === 0) return "Solve the problems above to run this lab.";
    if (chosen.length === 0) return "Choose at least one method.";
    return run ? outcome(run) : "";
  }

  return (
    <section class="lab stack" aria-labelledby="lab-heading" data-run={run?.state}>
      <h2 id="lab-heading">Experiment</h2>
      <form class="stack" onSubmit={onSubmit}>
        <Methods
          methods={lab.methods}
          solutions={solutions}
          chosen={chosen}
          onToggle={(id) => setLeftOut({ ...leftOut, [id]: chosen.includes(id) })}
        />
        <div class="lab-fields">
          {lab.controls.map((control) => (
            <Field
              key={control.name}
              control={control}
              value={options[control.name]}
              onChange={(value) => setOptions((current) => ({ ...current, [control.name]: value }))}
            />
          ))}
        </div>
        <div class="row">
          {/* aria-disabled keeps the keyboard's place on the button that was just pressed. */}
          <button type="submit" class="button primary" aria-disabled={!canRun}>
            <Icon name="play" />
            Run lab
          </button>
          <button type="button" class="button" aria-disabled={!running} onClick={() => python.stop()}>
            <Icon name="stop" />
            Stop
          </button>
          <span class="muted" role="status">
            {status()}
          </span>
          {running && <Progress run={run} />}
        </div>
      </form>
      {run?.fault && (
        <pre class="lab-fault" role="alert">
          {run.fault}
        </pre>
      )}
      <Findings lab={lab} runs={runs} onRemove={history.remove} />
      {!history.allStored && (
        <p role="alert">
          This browser could not store every run. Save the plot or its data before you leave.
        </p>
      )}
      {run && run.drawings.length > 0 && (
        <div class="lab-pictures">
          {run.drawings.map((drawing) => (
            <Picture key={drawing.title} drawing={drawing} />
          ))}
        </div>
      )}
    </section>
  );
}

function Progress({ run }: { run: Run }) {
  const share = run.progress;
  const canTell = run.seconds > 5 && share > 0.02;
  return (
    <>
      <progress aria-label="Progress of the run" value={share} />
      <span class="lab-progress muted">
        {Math.floor(share * 100)}%{canTell && `, about ${duration((run.seconds * (1 - share)) / share)} left`}
      </span>
    </>
  );
}

function defaults(lab: LabPayload): Options {
  return Object.fromEntries(lab.controls.map((c) => [c.name, String(c.browser_default ?? c.default)]));
}

/** With one spelling for each number, so that 0.50 and 0.5 are the same setting. */
function normalised(lab: LabPayload, options: Options): Options {
  const numbers = lab.controls.filter(({ kind }) => kind !== "choice");
  return { ...options, ...Object.fromEntries(numbers.map(({ name }) => [name, `${Number(options[name])}`])) };
}

function outcome({ state, seconds, progress }: Run): string {
  if (state === "finished") return `Finished in ${duration(seconds)}.`;
  return `${state === "stopped" ? "Stopped" : "Failed"} at ${Math.floor(progress * 100)}%.`;
}

function duration(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
