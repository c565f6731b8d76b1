/** A place for the student's own calls, run after their file, and for a program's input. */

import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useDraftEditor } from "../editor/useDraftEditor.ts";
import type { ProblemPage } from "../pages/data.ts";
import { DebugButton, type Reproduction } from "../results/Failure.tsx";
import { Icon } from "../shell/Icon.tsx";
import { Tabs } from "../shell/Tabs.tsx";
import { hasCode, runnable, sectionAt, sectionsOf, withScript } from "./scratchSections.ts";
import type { ScratchRunner } from "./useScratch.ts";
import "./scratch.css";

type Source = "stdin" | "calls";

const SOURCES = [
  { id: "stdin", label: "Input" },
  { id: "calls", label: "Code" },
] satisfies { id: Source; label: string }[];
const HELP: Record<Source, string> = {
  stdin: "Runs your file as a program, with this input. What it prints appears here.",
  calls: "Runs your file, then this code. Values and prints appear here.",
};

interface ScratchProps {
  problem: ProblemPage;
  user: string;
  runner: ScratchRunner;
  solution: () => string;
  /** A failed test's script or input, to put in and run. A new object each time that one is asked for. */
  request: Reproduction | null;
  onDebug: (example: Reproduction) => void;
}

export function Scratch({ problem, user, runner, solution, request, onDebug }: ScratchProps) {
  const { host, editor } = useDraftEditor({
    user,
    name: `${problem.slug}/scratch`,
    label: "Scratch code",
    initial: problem.example || "# Call your own functions here.\n",
    companion: solution,
  });
  const input = useDraftEditor({
    user: problem.program ? user : null,
    name: `${problem.slug}/stdin`,
    label: "Standard input",
    initial: "",
    plain: true,
  });
  const [source, setSource] = useState<Source>(problem.program ? "stdin" : "calls");
  const pane = useRef<HTMLDivElement>(null);
  const lastScript = useRef<string | null>(null);
  const run = () => {
    if (source === "stdin") return runner.run(solution(), { stdin: input.editor?.code ?? "" });
    if (!editor) return;
    const sections = sectionsOf(editor.code);
    // With no code here at all, the file still runs.
    runner.run(solution(), sections.some(hasCode) ? sections.filter(hasCode) : sections.slice(0, 1));
  };

  const debug = () => {
    if (source === "stdin") return onDebug({ stdin: input.editor?.code ?? "" });
    const state = host.current && EditorView.findFromDOM(host.current)?.state;
    if (!editor || !state) return;
    const cursorLine = state.doc.lineAt(state.selection.main.head).number;
    onDebug({ script: runnable(sectionAt(editor.code, cursorLine)) });
  };

  // On a phone the page scrolls, and the output is below the editor.
  const reveal = () => pane.current?.scrollIntoView({ block: "center" });

  useLayoutEffect(() => {
    if (request) setSource("stdin" in request ? "stdin" : "calls");
  }, [request]);

  useEffect(() => {
    if (!input.editor || !request || !("stdin" in request)) return;
    if (request.stdin !== input.editor.code) input.editor.replace(request.stdin);
    input.editor.focus(1);
    reveal();
    runner.run(solution(), request);
  }, [input.editor, request]);

  useEffect(() => {
    if (!editor || !request || !("script" in request)) return;
    const own = editor.code === problem.example ? "" : editor.code;
    const code = withScript(own, request.script, lastScript.current);
    lastScript.current = request.script;
    if (code !== editor.code) editor.replace(code);
    // The last line is empty, so the start of the call above it is in view too.
    editor.focus(code.split("\n").length);
    reveal();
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
  const placeholder = output === null ? HELP[source] : "No output.";
  const panel = (id: Source) => ({
    role: "tabpanel" as const,
    id: `panel-${id}`,
    "aria-labelledby": `tab-${id}`,
    hidden: id !== source,
  });
  return (
    <div class="scratch" ref={pane} onKeyDownCapture={onKeyDown}>
      {problem.program ? (
        <div class="scratch-sources">
          <Tabs label="What to run" tabs={SOURCES} selected={source} onSelect={setSource} />
          <div class="editor-host" ref={input.host} {...panel("stdin")} />
          <div class="editor-host" ref={host} {...panel("calls")} />
        </div>
      ) : (
        <div class="editor-host" ref={host} />
      )}
      <div class="scratch-side">
        <div class="box-title">
          Output
          {running && <Icon name="spinner" />}
          <span class="spacer" />
          <DebugButton onClick={debug} />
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
