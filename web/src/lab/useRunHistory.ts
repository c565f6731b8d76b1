/** One user's runs of a lab that have ended, the latest first. */

import { useEffect, useRef, useState } from "preact/hooks";
import { localKey } from "../storage/database.ts";
import { MOST_RUNS } from "./comparison.ts";
import { readRuns, writeRuns } from "./storedRuns.ts";
import type { LabPayload, RunRecord, UnnumberedRun } from "./types";

/** `runs` with one more in front. Only a record's fields are taken from it. */
export function withRun(runs: RunRecord[], run: UnnumberedRun): RunRecord[] {
  const { state, options, curves, axes, checksums } = run;
  return [{ number: (runs[0]?.number ?? 0) + 1, state, options, curves, axes, checksums }, ...runs];
}

export function useRunHistory(user: string, lab: LabPayload) {
  const key = localKey(user, `runs:${lab.name}`);
  const [runs, setRuns] = useState(() => readRuns(key, lab));
  const [allStored, setAllStored] = useState(true);
  // `add` is called long after the render that made it, and runs may have been removed since.
  const current = useRef(runs);
  current.current = runs;

  useEffect(() => {
    const followOtherTabs = (event: StorageEvent) => event.key === key && setRuns(readRuns(key, lab));
    addEventListener("storage", followOtherTabs);
    return () => removeEventListener("storage", followOtherTabs);
  }, [key, lab]);

  function store(next: RunRecord[]): void {
    setRuns(next);
    setAllStored(writeRuns(key, next));
  }

  /** A run that repeats an earlier one replaces it, as its lines would hide that one's. */
  function add(run: UnnumberedRun): void {
    if (Object.keys(run.curves).length === 0) return;
    const differs = (other: RunRecord) =>
      JSON.stringify([other.options, other.curves]) !== JSON.stringify([run.options, run.curves]);
    const distinct = withRun(current.current, run).filter((other, age) => age === 0 || differs(other));
    store(distinct.slice(0, MOST_RUNS));
  }

  function remove(number: number): void {
    store(current.current.filter((run) => run.number !== number));
  }

  return { runs, allStored, add, remove };
}
