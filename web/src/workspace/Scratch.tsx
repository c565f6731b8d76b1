/** A place for the student's own calls, run after their file. */

import { useEffect, useRef, useState } from "preact/hooks";
import { useDraftEditor } from "../editor/useDraftEditor.ts";
import type { ProblemPage } from "../pages/data.ts";
import { type Python, Stopped } from "../runtime";
import { Icon } from "../shell/Icon.tsx";

export interface ScratchRunner {
  output: string | null;
  running: boolean;
  run: (code: string, snippet: string) => void;
  stop: () => void;
}

export function useScratch(python: Python): ScratchRunner {
  const [output, setOutput] = useState<string | null>(null);
  const [running, setRunning] = useState(false);
  const current = useRef<object | null>(null);

  const stop = () => current.current && python.stop();
  const run = async (code: string, snippet: string) => {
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
      await python.scratch(code, snippet, print);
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
  /** A failed test's call to add and run. A new object each time that one is asked for. */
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
  const run = () => editor && runner.run(solution(), editor.code);

  useEffect(() => {
    if (!editor || !request) return;
    const own = editor.code === problem.example ? "" : editor.code.trimEnd();
    if (!own.endsWith(request.call)) editor.replace(`${own}\n\n${request.call}`.trimStart());
    editor.focus();
    runner.run(solution(), request.call);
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
    <div class="scratch" onKeyDownCapture={onKeyDown}>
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
