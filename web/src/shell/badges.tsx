import { PROGRESS_LABELS, type Progress } from "../account/progress.ts";
import type { ProblemSummary } from "../pages/data.ts";
import { Icon, type IconName } from "./Icon.tsx";

const ICONS: Record<Progress, IconName> = {
  new: "ring",
  started: "half",
  practised: "passed",
  outdated: "warning",
  held: "send",
  solved: "passed",
};

export function Difficulty({ level }: { level: ProblemSummary["difficulty"] }) {
  return <span class={`badge difficulty ${level}`}>{level}</span>;
}

export function ProgressIcon({ progress }: { progress: Progress }) {
  return (
    <span class={`progress-icon ${progress}`}>
      <Icon name={ICONS[progress]} />
    </span>
  );
}

export function ProgressBadge({ progress }: { progress: Progress }) {
  return progress === "new" ? null : (
    <span class={`progress-label ${progress}`}>{PROGRESS_LABELS[progress]}</span>
  );
}
