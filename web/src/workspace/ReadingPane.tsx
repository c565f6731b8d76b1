/** The statement, and the tabs that share its place. */

import type { ComponentChildren } from "preact";
import type { Progress } from "../account/progress.ts";
import type { ProblemPage } from "../pages/data.ts";
import { Difficulty, ProgressBadge } from "../shell/badges.tsx";
import { Prose } from "../shell/Prose.tsx";
import { type Tab, TabPanel, Tabs } from "../shell/Tabs.tsx";
import { DownloadExercise } from "./DownloadExercise.tsx";
import { Hints } from "./Hints.tsx";
import { Solution } from "./Solution.tsx";

export type ReadingTab = "problem" | "hints" | "history" | "solution";

interface ReadingPaneProps {
  problem: ProblemPage;
  user: string | null;
  progress: Progress;
  /** The student's, or null until the editor is ready. */
  code: string | null;
  tab: ReadingTab;
  onTab: (tab: ReadingTab) => void;
  history: ComponentChildren;
  /** While the debugger has its place. */
  hidden: boolean;
}

export function ReadingPane({
  problem,
  user,
  progress,
  code,
  tab,
  onTab,
  history,
  hidden,
}: ReadingPaneProps) {
  const { slug, hints } = problem;
  const solved = progress === "solved" || progress === "outdated";
  const tabs: Tab<ReadingTab>[] = [{ id: "problem", label: "Problem", icon: "list" }];
  if (hints.length > 0) tabs.push({ id: "hints", label: "Hints", icon: "bulb" });
  tabs.push({ id: "history", label: "History", icon: "clock" });
  if (problem.solution) tabs.push({ id: "solution", label: "Solution", icon: solved ? "check" : "lock" });
  return (
    <section class="pane reading-pane" aria-labelledby="problem-title" hidden={hidden}>
      <div class="heading">
        <h1 id="problem-title">{problem.title}</h1>
        <p class="row">
          <Difficulty level={problem.difficulty} />
          {problem.track && <span class="badge">{problem.track}</span>}
          <ProgressBadge progress={progress} />
          <DownloadExercise problem={problem} code={code} />
          <a class="button jump" href="#code">
            Go to the code
          </a>
        </p>
      </div>
      <div class="pane-bar">
        <Tabs label="About the problem" tabs={tabs} selected={tab} onSelect={onTab} />
      </div>
      <TabPanel id="problem" selected={tab}>
        <div class="reading">
          {problem.rules && (
            <section class="rules" aria-label="Rules">
              <Prose html={problem.rules} />
            </section>
          )}
          <Prose html={problem.statement} hold={code === null} />
        </div>
      </TabPanel>
      <TabPanel id="hints" selected={tab}>
        {user !== null && tab === "hints" && <Hints hints={hints} user={user} slug={slug} />}
      </TabPanel>
      <TabPanel id="history" selected={tab}>
        {tab === "history" && history}
      </TabPanel>
      <TabPanel id="solution" selected={tab}>
        {tab === "solution" && <Solution slug={slug} solved={solved} />}
      </TabPanel>
    </section>
  );
}
