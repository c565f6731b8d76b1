/** Runs the scratch pane's code, and collects its output. */

import { useRef, useState } from "preact/hooks";
import type { ProblemPage } from "../pages/data.ts";
import { type Python, Stopped } from "../runtime";
import { HEADING, runnable, type Section } from "./scratchSections.ts";
import { problemForPython, type Tests } from "./useTests.ts";

export interface ScratchRunner {
  output: string | null;
  running: boolean;
  /** Runs each section after the file; or the file alone, as a program with this input. */
  run: (code: string, work: Section[] | { stdin: string }) => void;
  stop: () => void;
}

export function useScratch(python: Python, problem: ProblemPage, tests: Tests): ScratchRunner {
  const [output, setOutput] = useState<string | null>(null);
  const [running, setRunning] = useState(false);
  const current = useRef<AbortController | null>(null);

  const stop = () => {
    if (!current.current) return;
    current.current.abort(new Stopped());
    python.stop();
  };
  const problemFiles = () => (problem.has_rules ? problemForPython(problem.slug, tests) : undefined);
  const run: ScratchRunner["run"] = async (code, work) => {
    stop();
    const token = new AbortController();
    current.current = token;
    // The runtime limits how much is printed.
    let printed = "";
    // Laying the output out for each line would freeze the page under a loop that prints.
    let waiting = false;
    const show = () => {
      waiting = false;
      if (current.current === token) setOutput(printed);
    };
    const print = (text: string) => {
      printed += text;
      if (!waiting) requestAnimationFrame(show);
      waiting = true;
    };
    setOutput("");
    setRunning(true);
    try {
      const stopped = new Promise<never>((_, reject) => {
        token.signal.onabort = () => reject(token.signal.reason);
      });
      const options = { problem: await Promise.race([problemFiles(), stopped]) };
      if ("stdin" in work) await python.scratch(code, "", print, { ...options, ...work });
      else
        for (const [index, section] of work.entries()) {
          if (index > 0) print(`${printed && "\n"}${HEADING}\n`);
          await python.scratch(code, runnable(section), print, options);
        }
    } catch (error) {
      print(`${printed ? "\n" : ""}${error instanceof Stopped ? "Stopped." : (error as Error).message}`);
    }
    if (current.current !== token) return;
    show();
    current.current = null;
    setRunning(false);
  };
  return { output, running, run, stop };
}
