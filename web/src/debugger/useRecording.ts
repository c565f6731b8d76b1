/** Keeps the debugger's recording, and fetches the variables of the step on show. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Stopped } from "../runtime";
import { type Recorder, record, recordAround } from "./record.ts";
import type { Recording, Snapshot, Subject } from "./recording.ts";

/** The most steps whose variables are held. */
const MAX_SNAPSHOTS = 4000;
/** A step that is only passed, as the slider moves, is not fetched. */
const SETTLE_MS = 120;

export type RecordingState =
  | { phase: "recording" }
  | { phase: "failed"; reason: string }
  | { phase: "ready"; recording: Recording; step: number | null };

/** Records the code as it is now. `skipped` is as for `record`, and `open` picks the step to show. */
export type Rerecord = (skipped?: number, open?: (recording: Recording) => number | null) => void;

const reasonOf = (error: unknown) => (error instanceof Stopped ? "Stopped." : (error as Error).message);

export function useRecording(
  recorder: Recorder,
  subject: Subject,
  code: string,
): [RecordingState, Rerecord, stop: () => void] {
  const [state, setState] = useState<RecordingState>({ phase: "recording" });
  const current = useRef<AbortController | null>(null);
  const abandon = () => current.current?.abort(new Stopped());

  const start: Rerecord = async (skipped, open) => {
    abandon();
    current.current = new AbortController();
    const { signal } = current.current;
    setState({ phase: "recording" });
    try {
      const recording = await record(recorder, subject, code, skipped ?? null, signal);
      setState({ phase: "ready", recording, step: open?.(recording) ?? null });
    } catch (error) {
      if (!signal.aborted) setState({ phase: "failed", reason: reasonOf(error) });
    }
  };
  useLayoutEffect(() => {
    start();
    return abandon;
  }, [subject]);

  const stop = () => {
    abandon();
    setState({ phase: "failed", reason: "Stopped." });
  };
  return [state, start, stop];
}

/** Undefined while it is being fetched, and a sentence if it cannot be. */
export function useSnapshot(
  recorder: Recorder,
  recording: Recording,
  step: number,
): Snapshot | string | undefined {
  const [known, setKnown] = useState(() => byStep(recording.snapshots));
  const [failure, setFailure] = useState<{ step: number; reason: string } | null>(null);
  const [fetching, setFetching] = useState(false);
  const [lifetime] = useState(() => new AbortController());
  useLayoutEffect(() => () => lifetime.abort(new Stopped()), []);

  const found = known.get(step) ?? (failure?.step === step ? failure.reason : undefined);
  const fetchStep = async () => {
    setFetching(true);
    try {
      const snapshots = await recordAround(recorder, recording, step, lifetime.signal);
      const reason = "These variables cannot be shown: the code took another path when it was run again.";
      if (snapshots.length === 0) setFailure({ step, reason });
      setKnown(new Map([...(known.size < MAX_SNAPSHOTS ? known : []), ...byStep(snapshots)]));
    } catch (error) {
      setFailure({ step, reason: reasonOf(error) });
    }
    setFetching(false);
  };
  useEffect(() => {
    if (found || fetching) return;
    const timer = setTimeout(fetchStep, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [step, found, fetching]);
  return found;
}

const byStep = (snapshots: Snapshot[]) => new Map(snapshots.map((snapshot) => [snapshot.step, snapshot]));
