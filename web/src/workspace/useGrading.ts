/** Runs the tests, in the browser or on the server, one run at a time. */

import { useEffect, useRef, useState } from "preact/hooks";
import { Refused, submit } from "../account/api.ts";
import { siteUrl } from "../pages/data.ts";
import type { Phase, Run, Where } from "../results/run.ts";
import { type Python, type Report, Stopped, type TestInfo, type TestResult } from "../runtime";

export interface Graded {
  where: Where;
  code: string;
  report: Report;
  submission?: string;
}

export interface Grading {
  run: Run | null;
  tests: TestInfo[];
  /** The course's errors, if its tests do not load. */
  errors: string[];
  start: (where: Where, code: string) => void;
  stop: () => void;
  show: (run: Run | null) => void;
}

class BrokenTests extends Error {
  constructor(readonly findings: string[]) {
    super("The tests of this problem are broken. That is a fault of the course, not of your code.");
  }
}

interface Payload {
  json: string;
  tests: TestInfo[];
}

async function fetchTests(slug: string): Promise<Payload> {
  const response = await fetch(siteUrl(`problems/${slug}/tests.json`), { cache: "no-cache" }).catch(
    () => null,
  );
  if (response?.ok) {
    const json = await response.text();
    return { json, tests: JSON.parse(json).tests };
  }
  const findings = (await response?.json().catch(() => null))?.errors;
  throw findings ? new BrokenTests(findings) : new Error("The tests could not be downloaded. Try again.");
}

function explain(error: unknown, where: Where): string {
  if (error instanceof Refused && error.status === 401) return "You are signed out. Sign in, then try again.";
  if (where === "server" && !(error instanceof Refused)) {
    return "The server could not be reached. Your code is still here: try again in a moment.";
  }
  return error instanceof Error ? error.message : String(error);
}

/** The tests are fetched once `wanted` turns true. */
export function useGrading(
  slug: string,
  python: Python,
  wanted: boolean,
  onGraded: (run: Graded) => void,
): Grading {
  const [run, show] = useState<Run | null>(null);
  const [tests, setTests] = useState<TestInfo[]>([]);
  const [errors, setErrors] = useState<string[]>([]);
  const payload = useRef<Promise<Payload> | null>(null);
  const active = useRef<{ where: Where; code: string; stop: () => void } | null>(null);

  const loadTests = () => {
    payload.current ??= fetchTests(slug).then(
      (loaded) => {
        setTests(loaded.tests);
        return loaded;
      },
      (error) => {
        payload.current = null;
        if (error instanceof BrokenTests) setErrors(error.findings);
        throw error;
      },
    );
    return payload.current;
  };
  useEffect(() => {
    // A failure is reported, and the download tried again, when the tests are needed.
    if (wanted) loadTests().then(({ json }) => python.prepare(json), console.warn);
  }, [wanted]);

  const stop = () => active.current?.stop();

  const start = async (where: Where, code: string) => {
    // A second press changes nothing; a press after an edit replaces the run.
    if (active.current?.where === where && active.current.code === code) return;
    stop();
    const aborter = new AbortController();
    const { signal } = aborter;
    const update = (phase: Phase) => signal.aborted || show({ where, code, ...phase });
    const end = (phase: Phase) => {
      if (signal.aborted) return;
      update(phase);
      aborter.abort();
      active.current = null;
    };
    let results: TestResult[] = [];
    const stopThis = () => {
      end({ phase: "stopped", results });
      if (where === "browser") python.stop();
    };
    const inBrowser = async () => {
      const { json, tests } = await loadTests();
      signal.throwIfAborted();
      if (tests.length === 0) throw new Error("All the tests of this problem run on the server.");
      const report = await python.grade(json, code, (result) => {
        results = [...results.filter(({ id }) => id !== result.id), result];
        update({ phase: "running", results });
      });
      return { id: undefined, report };
    };
    const onServer = () =>
      submit(slug, code, signal, (state) =>
        update({ phase: "running", results, queued: state === "queued" }),
      );

    active.current = { where, code, stop: stopThis };
    update({ phase: "running", results });
    try {
      const { id, report } = await (where === "browser" ? inBrowser() : onServer());
      end({ phase: "graded", report });
      onGraded({ where, code, report, submission: id });
    } catch (error) {
      end(
        error instanceof Stopped
          ? { phase: "stopped", results }
          : { phase: "ungraded", reason: explain(error, where) },
      );
    }
  };

  return { run, tests, errors, start, stop, show };
}
