/** How the runs that share a plot are told apart: by the pattern of their lines, and in words. */

import { checksums } from "./checksums.ts";
import type { Control, LabPayload, RunRecord, Solutions } from "./types";

/** Lengths of dash and gap in pixels, from the latest run to the oldest. */
const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3]];

export const MOST_RUNS = DASHES.length;

export interface ComparedRun extends RunRecord {
  dash: number[];
  /** The run's number, the settings in which the runs differ, and the remarks. */
  label: string;
  /** What else a reader should know before comparing it. */
  remarks: string[];
}

/** `runs` has the latest first. */
export function compare(lab: LabPayload, solutions: Solutions, runs: RunRecord[]): ComparedRun[] {
  const shown = runs.slice(0, MOST_RUNS);
  const varied = lab.controls.filter(({ name }) => new Set(shown.map((run) => run.options[name])).size > 1);
  return shown.map((run, age) => {
    const remarks = remarksOn(run, lab, solutions);
    const details = [...settings(run, varied), ...remarks].join("; ");
    return {
      ...run,
      dash: DASHES[age] ?? [],
      remarks,
      label: `Run ${run.number}${details && `: ${details}`}`,
    };
  });
}

/** How to read the plot, and all the settings of its latest run. */
export function caption(lab: LabPayload, latest: RunRecord): string {
  return (
    "Lines are medians over the seeds. Bands reach from quartile to quartile of the latest run, " +
    `which has ${settings(latest, lab.controls).join("; ")}.`
  );
}

function settings(run: RunRecord, controls: Control[]): string[] {
  return controls.map(({ name, label }) => `${label} = ${run.options[name] ?? "not set"}`);
}

function remarksOn(run: RunRecord, lab: LabPayload, solutions: Solutions): string[] {
  const then = run.checksums;
  const now = checksums(lab, solutions, Object.keys(run.curves));
  const applies = {
    "your earlier code": Object.entries(now.solutions).some(([slug, sum]) => then.solutions[slug] !== sum),
    "an earlier version of the lab": then.lab !== now.lab,
    "stopped early": run.state === "stopped",
    "ended by an error": run.state === "failed",
  };
  return Object.entries(applies).flatMap(([remark, holds]) => (holds ? [remark] : []));
}
