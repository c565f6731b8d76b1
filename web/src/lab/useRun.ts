/** One run of a lab at a time, in the page's Python. */

import { useState } from "preact/hooks";
import { type Python, Stopped } from "../runtime";
import { checksums } from "./checksums.ts";
import type { LabPayload, Options, Snapshot, Solutions, UnnumberedRun } from "./types";

export interface Run extends UnnumberedRun, Snapshot {
  /** Whether Python has sent anything yet. */
  begun: boolean;
  /** From the press of the button to the latest news. */
  seconds: number;
  fault?: string;
}

export function useRun(lab: LabPayload, python: Python, solutions: Solutions, onEnd: (run: Run) => void) {
  const [shown, setShown] = useState<Run | null>(null);

  async function start(methods: string[], options: Options): Promise<void> {
    const began = performance.now();
    let run: Run = {
      state: "running",
      options,
      axes: { x: lab.plot.x, y: lab.plot.y },
      checksums: checksums(lab, solutions, methods),
      curves: {},
      drawings: [],
      progress: 0,
      begun: false,
      seconds: 0,
    };
    const update = (change: Partial<Run>) => {
      run = { ...run, ...change, seconds: (performance.now() - began) / 1000 };
      setShown(run);
    };
    const solved = Object.entries(solutions).flatMap(([slug, { code }]) => (code ? [[slug, code]] : []));
    const request = { lab, methods, options, solutions: Object.fromEntries(solved) };
    setShown(run);
    try {
      const fault = await python.call("grader.labs.run", "run_in_page", request, (snapshot) =>
        update({ ...(snapshot as Snapshot), begun: true }),
      );
      update(fault ? { state: "failed", fault: String(fault) } : { state: "finished" });
    } catch (error) {
      if (error instanceof Stopped) update({ state: "stopped" });
      else update({ state: "failed", fault: error instanceof Error ? error.message : String(error) });
    }
    onEnd(run);
  }

  return [shown, start] as const;
}
