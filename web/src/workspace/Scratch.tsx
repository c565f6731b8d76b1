/** A place for the student's own calls, run after their file. */

import { useEffect, useRef, useState } from "preact/hooks";
import { useDraftEditor } from "../editor/useDraftEditor.ts";
import type { ProblemPage } from "../pages/data.ts";
import { type Python, Stopped } from "../runtime";
import { Icon } from "../shell/Icon.tsx";
import { HEADING, hasCode, runnable, type Section, sectionsOf, withScript } from "./scratchSections.ts";
import "./scratch.css";

export interface ScratchRunner {
  output: string | null;
  running: boolean;
  run: (code: string, sections: Section[]) => void;
  stop: () => void;
}

export function useScratch(python: Python): ScratchRunner {
  const [output, setOutput] = useState<string | null>(null);
  const [running, setRunning] = useState(false);
  const current = useRef<object | null>(null);

  const stop = () => current.current && python.stop();
  const run = async (code: string, sections: Section[]) => {
    stop();
    const token = {};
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
      for (const [index, section] of sections.entries()) {
        if (index > 0) print(`${printed && "\n"}${HEADING}\n`);
        await python.scratch(code, runnable(section), print);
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

interface ScratchProps {
  problem: ProblemPage;
  user: string;
  runner: ScratchRunner;
  solution: () => string;
  /** A failed test's script to add and run. A new object each time that one is asked for. */
  request: { call: string } | null;
}

export function Scratch({ problem, user, runner, solution, request }: ScratchProps) {
  const { host, editor } = useDraftEditor({
    user,
    name: `${problem.slug}/scratch`,
    label: "Scratch code",
    initial: problem.example || "# Call your own functions here.\n",
    companion: solution,
  });
  const pane = useRef<HTMLDivElement>(null);
  const lastScript = useRef<string | null>(null);
  const run = () => {
    if (!editor) return;
    const sections = sectionsOf(editor.code);
    // With no code here at all, the file still runs.
    runner.run(solution(), sections.some(hasCode) ? sections.filter(hasCode) : sections.slice(0, 1));
  };

  useEffect(() => {
    if (!editor || !request) return;
    const own = editor.code === problem.example ? "" : editor.code;
    const code = withScript(own, request.call, lastScript.current);
    lastScript.current = request.call;
    if (code !== editor.code) editor.replace(code);
    // The last line is empty, so the start of the call above it is in view too.
    editor.focus(code.split("\n").length);
    // On a phone the page scrolls, and the output is below the editor.
    pane.current?.scrollIntoView({ block: "center" });
    runner.run(solution(), sectionsOf(code).slice(-1));
  }, [editor, request]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  };

  const { output, running } = runner;
  const log = useRef<HTMLPreElement>(null);
  useEffect(() => {
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [output]);
  const placeholder =
    output === null ? "Runs your file, then this code. Values and prints appear here." : "No output.";
  return (
    <div class="scratch" ref={pane} onKeyDownCapture={onKeyDown}>
      <div class="editor-host" ref={host} />
      <div class="scratch-side">
        <div class="box-title">
          Output
          {running && <Icon name="spinner" />}
          <span class="spacer" />
          <button type="button" class="button" onClick={run}>
            <Icon name="play" />
            Run scratch
          </button>
        </div>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
        <pre class="code" ref={log} role="log" aria-label="Scratch output" aria-busy={running} tabIndex={0}>
          {output || (!running && <span class="placeholder">{placeholder}</span>)}
        </pre>
      </div>
    </div>
  );
}
