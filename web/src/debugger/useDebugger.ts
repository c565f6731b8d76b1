/** Opens and closes the debugger. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ProblemPage } from "../pages/data.ts";
import type { Python } from "../runtime";
import { problemForPython, type Tests } from "../workspace/useTests.ts";
import type { Recorder } from "./record.ts";
import type { Subject } from "./recording.ts";

export interface Debugging {
  /** Null while it is closed. */
  subject: Subject | null;
  recorder: Recorder;
  open: (subject: Subject) => void;
  close: () => void;
}

export function useDebugger(python: Python, problem: ProblemPage, tests: Tests): Debugging {
  const [subject, setSubject] = useState<Subject | null>(null);
  const [recorder] = useState<Recorder>(() => ({
    python,
    filename: problem.filename,
    problem: async (always) =>
      always || problem.has_rules ? problemForPython(problem.slug, tests) : undefined,
    stop: null,
  }));
  /** The button that opened it gets the focus back. */
  const opener = useRef<Element | null>(null);
  useLayoutEffect(() => {
    const isFocusLost = !subject && document.activeElement === document.body;
    if (isFocusLost && opener.current instanceof HTMLElement) opener.current.focus();
  }, [subject]);

  const open = (next: Subject) => {
    opener.current = document.activeElement;
    setSubject(next);
  };
  return { subject, recorder, open, close: () => setSubject(null) };
}
