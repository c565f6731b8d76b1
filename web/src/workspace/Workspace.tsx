/** The page of one problem. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useUser } from "../account/user.ts";
import { type ProblemPage, site } from "../pages/data.ts";
import { Results } from "../results/Results.tsx";
import { announcement, faultOf, type Where } from "../results/run.ts";
import { PythonFailure, PythonStatus, usePython } from "../shell/python.tsx";
import { Shell } from "../shell/Shell.tsx";
import { Split } from "../shell/Split.tsx";
import { type Tab, TabPanel, Tabs } from "../shell/Tabs.tsx";
import type { Entry } from "../storage/database.ts";
import { Actions, Terms } from "./Actions.tsx";
import { CodePane } from "./CodePane.tsx";
import { History } from "./History.tsx";
import { Neighbours, Onward } from "./Onward.tsx";
import { ReadingPane, type ReadingTab } from "./ReadingPane.tsx";
import { Scratch, useScratch } from "./Scratch.tsx";
import { useGrading } from "./useGrading.ts";
import { useWork } from "./useWork.ts";
import "./workspace.css";

type OutputTab = "results" | "scratch";

const OUTPUT_TABS: Tab<OutputTab>[] = [
  { id: "results", label: "Tests", icon: "passed" },
  { id: "scratch", label: "Scratch", icon: "terminal" },
];

export function Workspace({ problem }: { problem: ProblemPage }) {
  const [user, refreshUser] = useUser();
  const work = useWork(problem, user);
  const { editor } = work.draft;
  const [python, pythonState] = usePython(editor !== null);
  const grading = useGrading(problem.slug, python, editor !== null, ({ where, ...graded }) => {
    work.remember({ ...graded, kind: where === "server" ? "submission" : "run" });
    if (where === "server") refreshUser();
  });
  const { run } = grading;
  const scratch = useScratch(python);
  const [readingTab, setReadingTab] = useState<ReadingTab>("problem");
  const [outputTab, setOutputTab] = useState<OutputTab>("results");
  const [scratchOpened, setScratchOpened] = useState(false);
  const [tryRequest, setTryRequest] = useState<{ call: string } | null>(null);
  const outputPane = useRef<HTMLDivElement>(null);
  const pythonReady = pythonState.kind === "ready";

  const selectOutput = (tab: OutputTab) => {
    setOutputTab(tab);
    if (tab === "scratch") setScratchOpened(true);
  };
  const start = (where: Where) => {
    if (!editor) return;
    if (where === "browser") scratch.stop();
    work.setNotice(null);
    selectOutput("results");
    document.getElementById("panel-results")?.scrollTo(0, 0);
    // On a phone the results are below the fold.
    outputPane.current?.scrollIntoView({ block: "nearest" });
    grading.start(where, editor.code);
  };
  const stop = () => {
    grading.stop();
    scratch.stop();
  };
  const restore = ({ code, report, kind }: Entry) => {
    grading.stop();
    work.replace(code, "Restored.");
    grading.show(report && { where: kind === "run" ? "browser" : "server", code, phase: "graded", report });
  };
  const tryCall = (call: string) => {
    selectOutput("scratch");
    setTryRequest({ call });
  };
  const showSolution = () => {
    setReadingTab("solution");
    document.getElementById("tab-solution")?.focus();
  };

  useShortcuts(() => start("browser"));
  useEffect(() => {
    const current = run?.phase === "graded" && run.code === editor?.code;
    editor?.markFault(current ? faultOf(run.report) : null);
  }, [run, editor]);

  return (
    <>
      <nav class="skip" aria-label="Shortcuts">
        <button type="button" class="button primary" onClick={() => editor?.focus()}>
          Skip to the editor
        </button>
      </nav>
      <Shell
        user={user}
        errors={grading.errors}
        trail={<Neighbours problem={problem} />}
        status={<PythonStatus state={pythonState} />}
      >
        <main class="workspace">
          <Split direction="columns" label="Width of the problem" initial={42}>
            <ReadingPane
              problem={problem}
              user={user?.key ?? null}
              progress={work.progress}
              editorReady={editor !== null}
              tab={readingTab}
              onTab={setReadingTab}
              history={
                user && (
                  <History user={user.key} slug={problem.slug} revision={work.revision} onRestore={restore} />
                )
              }
            />
            <Split direction="rows" label="Height of the editor" initial={54}>
              <CodePane
                problem={problem}
                draft={work.draft}
                notice={work.notice}
                onNotice={work.setNotice}
                onReplace={work.replace}
              >
                <Terms user={user} slug={problem.slug} />
                <Actions
                  ready={editor !== null}
                  busy={run?.phase === "running" || scratch.running}
                  onStart={start}
                  onStop={stop}
                />
              </CodePane>
              <div class="pane output-pane" ref={outputPane}>
                <div class="pane-bar">
                  <Tabs label="Output" tabs={OUTPUT_TABS} selected={outputTab} onSelect={selectOutput} />
                </div>
                <TabPanel id="results" selected={outputTab}>
                  {pythonState.kind === "failed" && run?.where !== "server" && (
                    <PythonFailure
                      python={python}
                      reason={pythonState.reason}
                      onServer={site.backend ? () => start("server") : undefined}
                    />
                  )}
                  <Results
                    run={run}
                    tests={grading.tests}
                    pythonReady={pythonReady}
                    onward={<Onward problem={problem} where={run?.where} onSolution={showSolution} />}
                    onLine={(line) => editor?.focus(line)}
                    onTry={tryCall}
                  />
                </TabPanel>
                <TabPanel id="scratch" selected={outputTab}>
                  {scratchOpened && user && (
                    <Scratch
                      problem={problem}
                      user={user.key}
                      runner={scratch}
                      solution={() => editor?.code ?? ""}
                      request={tryRequest}
                    />
                  )}
                </TabPanel>
              </div>
            </Split>
          </Split>
          <p id="announcer" class="visually-hidden" role="status">
            {run && announcement(run, pythonReady)}
          </p>
        </main>
      </Shell>
    </>
  );
}

/** Ctrl/Cmd+Enter runs the tests. Ctrl/Cmd+S has nothing to do, as every change is saved. */
function useShortcuts(onRun: () => void): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      // On a link, the keys open a new tab.
      const onLink = event.target instanceof HTMLAnchorElement;
      if (!(event.ctrlKey || event.metaKey) || onLink || !["Enter", "s"].includes(event.key)) return;
      event.preventDefault();
      if (event.key === "Enter" && !event.repeat) onRun();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
