/** One run of a lab at a time, in the page's Python. */

import { useState } from "preact/hooks";
import { type Python, Stopped } from "../runtime";
import type { LabPayload, Options, Snapshot, Solutions } from "./types";

export interface Run {
  state: "running" | "finished" | "stopped" | "failed";
  options: Options;
  /** Null until Python has sent something. */
  snapshot: Snapshot | null;
  /** From the press of the button to the latest news. */
  seconds: number;
  fault?: string;
}

export function useRun(lab: LabPayload, python: Python, solutions: Solutions) {
  const [run, setRun] = useState<Run | null>(null);

  async function start(methods: string[], options: Options): Promise<void> {
    const began = performance.now();
    const update = (change: Partial<Run>) => {
      const seconds = (performance.now() - began) / 1000;
      setRun((current) => current && { ...current, ...change, seconds });
    };
    const solved = Object.entries(solutions).flatMap(([slug, { code }]) => (code ? [[slug, code]] : []));
    const request = { lab, methods, options, solutions: Object.fromEntries(solved) };
    setRun({ state: "running", options, snapshot: null, seconds: 0 });
    try {
      const fault = await python.call("grader.labs.run", "run_in_page", request, (snapshot) =>
        update({ snapshot: snapshot as Snapshot }),
      );
      update(fault ? { state: "failed", fault: String(fault) } : { state: "finished" });
    } catch (error) {
      if (error instanceof Stopped) update({ state: "stopped" });
      else update({ state: "failed", fault: error instanceof Error ? error.message : String(error) });
    }
  }

  return [run, start] as const;
}
