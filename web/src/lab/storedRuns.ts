/** A lab's runs in localStorage. The lab may have changed since they were written. */

import { readLocal, writeLocal } from "../storage/local.ts";
import type { Curve, LabPayload, RunRecord } from "./types";

/** For each lab. Drafts need the same storage, and matter more. */
const MOST_CHARACTERS = 200_000;

/** Leaves out the runs and curves that the lab's plot can no longer show. */
export function readRuns(key: string, lab: LabPayload): RunRecord[] {
  const stored = readLocal<unknown>(key);
  return (Array.isArray(stored) ? stored : []).filter(isRecord).flatMap((run) => {
    const sameAxes = run.axes.x === lab.plot.x && run.axes.y === lab.plot.y;
    const curves = Object.entries(run.curves).filter(
      ([id, curve]) => lab.methods.some((method) => method.id === id) && canPlot(curve, lab),
    );
    return sameAxes && curves.length > 0 ? [{ ...run, curves: Object.fromEntries(curves) }] : [];
  });
}

/** Stores as many as fit, the latest first. Returns whether that was all of them. */
export function writeRuns(key: string, runs: RunRecord[]): boolean {
  const kept: RunRecord[] = [];
  for (const run of runs) {
    if (JSON.stringify([...kept, run]).length <= MOST_CHARACTERS) kept.push(run);
  }
  return writeLocal(key, kept) && kept.length === runs.length;
}

function isRecord(run: Partial<RunRecord> | null): run is RunRecord {
  const parts = [run?.options, run?.curves, run?.axes, run?.checksums?.solutions];
  return Number.isInteger(run?.number) && parts.every((part) => part instanceof Object);
}

function canPlot(curve: Partial<Curve> | null, lab: LabPayload): boolean {
  const length = curve?.x?.length;
  const complete = [curve?.x, curve?.y, curve?.lower, curve?.upper, curve?.seeds].every(
    (values) => Array.isArray(values) && values.length === length && values.every(Number.isFinite),
  );
  return complete && length !== 0 && !(lab.plot.log_y && curve?.lower?.some((y) => y <= 0));
}
