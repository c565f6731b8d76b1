/** A lab's controls and what its run finds. */

import { useState } from "preact/hooks";
import type { Python } from "../runtime";
import { Icon } from "../shell/Icon.tsx";
import { Field, Methods, unsolved } from "./Controls.tsx";
import { Findings } from "./Findings.tsx";
import type { LabPayload, Options, Solutions } from "./types";
import { type Run, useRun } from "./useRun.ts";
import "./lab.css";

export type { LabPayload, Solutions };

export interface LabPanelProps {
  lab: LabPayload;
  python: Python;
  solutions: Solutions;
}

export function LabPanel({ lab, python, solutions }: LabPanelProps) {
  const [options, setOptions] = useState(() => defaults(lab));
  const [leftOut, setLeftOut] = useState<Record<string, boolean>>({});
  const [run, start] = useRun(lab, python, solutions);

  const ready = lab.methods.filter((method) => unsolved(method, solutions).length === 0);
  const chosen = ready.map(({ id }) => id).filter((id) => leftOut[id] !== true);
  const running = run?.state === "running";
  const canRun = chosen.length > 0 && !running;

  function onSubmit(event: Event) {
    event.preventDefault();
    if (canRun) start(chosen, options);
  }

  function status(): string {
    if (running) return run.snapshot ? "Running" : "Starting";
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
      <Findings lab={lab} run={run} />
    </section>
  );
}

function Progress({ run }: { run: Run }) {
  const share = run.snapshot?.progress ?? 0;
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

function outcome({ state, seconds, snapshot }: Run): string {
  if (state === "finished") return `Finished in ${duration(seconds)}.`;
  return `${state === "stopped" ? "Stopped" : "Failed"} at ${Math.floor((snapshot?.progress ?? 0) * 100)}%.`;
}

function duration(seconds: number): string {
  return seconds < 100 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}
