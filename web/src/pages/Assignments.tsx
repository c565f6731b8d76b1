/** The front page's list of the user's assignments, by date. */

import {
  type Assignment,
  assignmentsOf,
  counted,
  deadlineText,
  hasPassedBy,
  STATE_LABELS,
} from "../account/assignments.ts";
import type { Me } from "../network/schema.ts";
import { formatPoints } from "../results/run.ts";
import { ExamClock } from "../shell/ExamClock.tsx";
import { formatTime } from "../shell/time.ts";
import { type ProblemSummary, problemHref, site } from "./data.ts";

export function Assignments({ me, problems }: { me: Me; problems: ProblemSummary[] }) {
  const assignments = assignmentsOf(me);
  if (assignments.length === 0) return null;
  return (
    <section class="track" aria-label="Assignments">
      <div>
        <h2>Assignments</h2>
        {me.late_days_left !== null && <p class="muted">{counted(me.late_days_left, "late day")} left</p>}
      </div>
      <ol class="card assignments">
        {assignments.map((each) => (
          <Row key={each.id} assignment={each} problems={problems} />
        ))}
      </ol>
    </section>
  );
}

function Row({ assignment, problems }: { assignment: Assignment; problems: ProblemSummary[] }) {
  const { title, opens, closes, started, held, points, total, exam_minutes, exam_page } = assignment;
  const state = hasPassedBy(closes) ? "closed" : assignment.state;
  const facts = [
    state === "upcoming" && opens && `Opens ${formatTime(opens)}`,
    exam_minutes && `Exam of ${counted(Math.round(exam_minutes), "minute")}`,
    deadlineText(assignment),
    state === "late" && closes && `Closes ${formatTime(closes)}`,
    held
      ? started && "Results held"
      : points !== null && `${formatPoints(points)} of ${formatPoints(total)} points`,
  ];
  return (
    <li data-state={state}>
      <p class="assignment-title">
        <strong>{title}</strong>
        {started && closes && state === "open" && <ExamClock end={closes} />}
        <span class={`badge state ${state}`}>{STATE_LABELS[state]}</span>
      </p>
      <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
      <p class="assignment-problems">
        {problems
          .filter(({ slug }) => assignment.problems.includes(slug))
          .map(({ slug, title }) => (
            <a key={slug} href={problemHref(slug)}>
              {title}
            </a>
          ))}
        {state === "ready" && exam_page && (
          <a class="button primary" href={site.root + exam_page.slice(1)}>
            Go to the exam
          </a>
        )}
      </p>
    </li>
  );
}
