/** The page of one problem. */

import { useEffect, useRef, useState } from "preact/hooks";
import { useProgress } from "../account/progress.ts";
import { useSession } from "../account/session.ts";
import { DebuggerPane } from "../debugger/DebuggerPane.tsx";
import type { Example } from "../debugger/recording.ts";
import { useDebugger } from "../debugger/useDebugger.ts";
import { useWarnings } from "../editor/useWarnings.ts";
import { FindLine } from "../findLine/FindLine.tsx";
import { keepOffline } from "../offline/register.ts";
import { type ProblemPage, site } from "../pages/data.ts";
import { type Reproduction, reproductionOf } from "../results/Failure.tsx";
import { Results } from "../results/Results.tsx";
import { changeSince, faultOf, isUnderWay, resultsOf, type Where } from "../results/run.ts";
import { HandInSummary } from "../results/Verdict.tsx";
import { announcement } from "../results/wording.ts";
import type { Detail } from "../runtime";
import { PythonFailure, PythonStatus, usePython } from "../shell/python.tsx";
import { Shell } from "../shell/Shell.tsx";
import { Split } from "../shell/Split.tsx";
import { type Tab, TabPanel, Tabs } from "../shell/Tabs.tsx";
import type { Entry } from "../storage/database.ts";
import { Actions } from "./Actions.tsx";
import { CodePane } from "./CodePane.tsx";
import { History } from "./History.tsx";
import { Neighbours, Onward } from "./Onward.tsx";
import { ReadingPane, type ReadingTab } from "./ReadingPane.tsx";
import { Scratch } from "./Scratch.tsx";
import { Terms } from "./Terms.tsx";
import { useGrading } from "./useGrading.ts";
import { useOpenFile } from "./useOpenFile.ts";
import { useResultInView } from "./useResultInView.ts";
import { useScratch } from "./useScratch.ts";
import { useShortcuts } from "./useShortcuts.ts";
import { useTests } from "./useTests.ts";
import { useWork } from "./useWork.ts";
import { browserLacks, whyNoPractice } from "./whereTestsRun.ts";
import "./workspace.css";

type OutputTab = "results" | "scratch";

const OUTPUT_TABS: Tab<OutputTab>[] = [
  { id: "results", label: "Tests", icon: "passed" },
  { id: "scratch", label: "Scratch", icon: "terminal" },
];

export function Workspace({ problem: page }: { problem: ProblemPage }) {
  const session = useSession();
  const user = session?.user ?? null;
  const work = useWork(page, session);
  const { editor, code } = work.draft;
  const file = useOpenFile(editor);
  const lack = browserLacks(page);
  const [python, pythonState] = usePython(editor !== null && !lack);
  const tests = useTests(page, lack ? null : python, editor !== null);
  const problem = { ...page, version: tests.version };
  const grading = useGrading(session, problem, python, tests, work.remember);
  const { run } = grading;
  const progress = useProgress(session, [problem], problem.version, work.revision, code === problem.starter);
  const scratch = useScratch(python, problem, tests);
  const debugging = useDebugger(python, problem, tests);
  const [readingTab, setReadingTab] = useState<ReadingTab>("problem");
  const [outputTab, setOutputTab] = useState<OutputTab>("results");
  const [scratchOpened, setScratchOpened] = useState(false);
  const [tryRequest, setTryRequest] = useState<Reproduction | null>(null);
  const outputPane = useRef<HTMLDivElement>(null);
  const pythonReady = pythonState.kind === "ready";

  useWarnings(editor, pythonReady ? python : null);

  const selectOutput = (tab: OutputTab) => {
    setOutputTab(tab);
    if (tab === "scratch") setScratchOpened(true);
  };
  const freePython = () => {
    scratch.stop();
    debugging.recorder.stop?.();
  };
  const start = (where: Where) => {
    if (!editor) return;
    if (where === "browser") freePython();
    work.setNotice(null);
    file.open(null);
    selectOutput("results");
    // On a phone the results are below the fold.
    outputPane.current?.scrollIntoView({ block: "nearest" });
    grading.start(where, editor.code);
  };
  const stop = () => {
    grading.stop();
    freePython();
  };
  const restore = ({ code, report, kind, at }: Entry) => {
    work.replace(code, "Restored.");
    file.open(null);
    const where = report?.runtime === "native" ? "server-practice" : "browser";
    const origin = kind === "run" ? ({ where } as const) : ({ where: "server", received: at } as const);
    grading.show(report && { ...origin, code, phase: "graded", report });
  };
  const showHandIn = () => {
    selectOutput("results");
    grading.showHandIn();
  };
  const undo = () => {
    editor?.undo();
    file.focusCode();
    work.setNotice(null);
  };
  const tryIt = (reproduction: Reproduction) => {
    selectOutput("scratch");
    setTryRequest(reproduction);
  };
  const debug = (example: Example, title: string | null = null) => {
    freePython();
    debugging.open({ example, title });
  };
  const debugFailure = (detail: Detail) => {
    const test = run && resultsOf(run).find((result) => result.detail === detail);
    if (test) debug(reproductionOf(detail) ?? { test: test.id }, test.title);
  };
  const showSolution = () => {
    debugging.close();
    setReadingTab("solution");
    document.getElementById("tab-solution")?.focus();
  };

  useEffect(() => {
    // Other problems leave this until Python has loaded.
    if (lack && editor) keepOffline();
  }, [editor]);
  useShortcuts(() => start("browser"), undo);
  const report = run?.phase === "graded" ? run.report : null;
  const change = changeSince(run, code, problem.version);
  useResultInView(outputPane, outputTab === "results" ? run : null, change === "code");
  useEffect(
    () => editor?.markFault(report && change !== "code" ? faultOf(report) : null),
    [report, change, editor],
  );

  const leftPane = (
    <>
      <ReadingPane
        problem={problem}
        user={user}
        progress={progress?.get(problem.slug) ?? "new"}
        code={code}
        tab={readingTab}
        onTab={setReadingTab}
        hidden={debugging.subject !== null}
        history={
          session && (
            <History session={session} slug={problem.slug} revision={work.revision} onRestore={restore} />
          )
        }
      />
      {debugging.subject && (
        <DebuggerPane
          recorder={debugging.recorder}
          subject={debugging.subject}
          code={code ?? ""}
          lack={lack}
          onEdit={file.focusCode}
          onClose={debugging.close}
        />
      )}
    </>
  );
  return (
    <>
      <nav class="skip" aria-label="Shortcuts">
        <button type="button" class="button primary" onClick={() => file.focusCode()}>
          Skip to the editor
        </button>
      </nav>
      <Shell
        errors={tests.errors}
        trail={<Neighbours problem={problem} />}
        status={!lack && <PythonStatus state={pythonState} />}
      >
        {problem.version !== page.version && <Updated />}
        <main class="workspace">
          <Split direction="columns" label="Width of the problem" initial={42}>
            {leftPane}
            <Split direction="rows" label="Height of the editor" initial={54}>
              <CodePane
                problem={problem}
                draft={work.draft}
                sync={work.sync}
                file={file}
                onUndo={undo}
                notice={work.notice}
                onNotice={work.setNotice}
                onReplace={work.replace}
              >
                <Terms session={session} slug={problem.slug} />
                <Actions
                  ready={editor !== null}
                  busy={isUnderWay(run) || scratch.running}
                  maySubmit={!session?.me?.viewed_by}
                  onStart={start}
                  onStop={stop}
                />
              </CodePane>
              <div class="pane output-pane" ref={outputPane}>
                <div class="pane-bar">
                  <Tabs label="Output" tabs={OUTPUT_TABS} selected={outputTab} onSelect={selectOutput} />
                  <HandInSummary run={grading.background} onShow={showHandIn} />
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
                    change={change}
                    tests={tests.payload?.tests ?? []}
                    onSubmitAgain={() => editor && grading.submitAgain(editor.code)}
                    pythonReady={pythonReady}
                    remote={lack !== null}
                    obstacle={whyNoPractice(problem, tests.payload?.tests)}
                    onward={<Onward problem={problem} where={run?.where} onSolution={showSolution} />}
                    findLine={
                      <FindLine
                        python={lack ? null : python}
                        problem={problem}
                        tests={tests}
                        run={run}
                        change={change}
                        onLine={file.focusCode}
                      />
                    }
                    shared={problem.shared}
                    onLine={file.focusCode}
                    onDebug={debugFailure}
                    onTry={lack ? null : tryIt}
                  />
                </TabPanel>
                <TabPanel id="scratch" selected={outputTab}>
                  {lack && (
                    <p class="empty">
                      The scratch pane cannot run this problem. {lack} To try your own calls, download the
                      exercise.
                    </p>
                  )}
                  {scratchOpened && user && !lack && (
                    <Scratch
                      problem={problem}
                      user={user}
                      runner={scratch}
                      solution={() => editor?.code ?? ""}
                      request={tryRequest}
                      onDebug={debug}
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

/** The tests are renewed by themselves, but the statement is part of the page. */
function Updated() {
  return (
    <aside class="banner" aria-label="Updated">
      This problem’s tests have changed, and the new ones are in use.{" "}
      <button type="button" class="link" onClick={() => location.reload()}>
        Reload
      </button>{" "}
      in case its statement or files have changed too. Your code is kept.
    </aside>
  );
}
