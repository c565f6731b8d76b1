/** The search for the wrong line of one graded run. It ends, and is forgotten, when another run is on show. */

import { useEffect, useRef, useState } from "preact/hooks";
import { type Python, Stopped } from "../runtime";
import { archivesOf, type Tests } from "../workspace/useTests.ts";

export type Search =
  | { phase: "offered" | "stopped" }
  /** `progress` is undefined while Python is getting ready. */
  | { phase: "searching"; progress?: number }
  | { phase: "done"; lines: number[] }
  | { phase: "broken"; reason: string };

export function useLineSearch(python: Python, tests: Tests, code: string, failed: string[]) {
  const [search, show] = useState<Search>({ phase: "offered" });
  const running = useRef<AbortController | null>(null);
  const stop = () => running.current?.abort(new Stopped());
  useEffect(() => stop, []);

  const start = async () => {
    stop();
    running.current = new AbortController();
    const { signal } = running.current;
    const update = (next: Search) => signal.aborted || show(next);
    signal.addEventListener("abort", () =>
      show((now) => (now.phase === "searching" ? { phase: "stopped" } : now)),
    );
    update({ phase: "searching" });
    try {
      const payload = await tests.held();
      const archives = await archivesOf(payload);
      const onProgress = (progress: number) => update({ phase: "searching", progress });
      const lines = await python.findLine(
        { payload: payload.json, code, failed, archives, onProgress },
        signal,
      );
      update({ phase: "done", lines });
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      update(error instanceof Stopped ? { phase: "stopped" } : { phase: "broken", reason });
    }
  };
  return { search, start, stop };
}
