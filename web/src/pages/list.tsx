/** The course's front page: what to do next, the tracks in teaching order, and the labs. */

import { assignmentsOf, deadlineText, hasPassedBy } from "../account/assignments.ts";
import { countsAsSolved, hasPassed, type Progress, useProgress } from "../account/progress.ts";
import { isUnknown, useSession } from "../account/session.ts";
import type { Me } from "../network/schema.ts";
import { keepOffline } from "../offline/register.ts";
import { Difficulty, ProgressBadge, ProgressIcon } from "../shell/badges.tsx";
import { Icon } from "../shell/Icon.tsx";
import { mount, Shell } from "../shell/Shell.tsx";
import { useEventCount } from "../shell/useEventCount.ts";
import { Assignments } from "./Assignments.tsx";
import {
  type LabSummary,
  type ListPage,
  type ProblemSummary,
  pageData,
  problemHref,
  site,
  type Track,
} from "./data.ts";
import "./list.css";

const page = pageData<ListPage>();
const problems = page.tracks.flatMap((track) => track.problems);

type Standing = (slug: string) => Progress;
/** How many are solved; null if that is not known. */
type Count = (some: ProblemSummary[]) => number | null;

function List() {
  const session = useSession();
  // The Back button may bring this page back as it was, and another tab may have been at work.
  const returns = useEventCount("pageshow", "focus");
  const known = useProgress(session, problems, returns);
  const standing: Standing = (slug) => known?.get(slug) ?? "new";
  const counted = known !== null && session !== null && !isUnknown(session);
  const solvedOf: Count = (some) =>
    counted ? some.filter(({ slug }) => countsAsSolved(standing(slug))).length : null;

  return (
    <Shell errors={page.errors}>
      <main class="course">
        <div class="hero">
          <div>
            <h1>{site.course}</h1>
            <p class="lead">{page.summary}</p>
            {problems.length > 0 && (
              <Meter done={solvedOf(problems)} of={problems.length} label="Problems solved" />
            )}
          </div>
          <NextUp standing={standing} me={session?.me} hidden={!counted} />
        </div>
        {session?.me && <Assignments me={session.me} problems={problems} />}
        {problems.length === 0 && <p class="empty">No problem is open yet.</p>}
        {page.tracks.map((track, index) => (
          <TrackSection
            key={track.title}
            track={track}
            number={index + 1}
            standing={standing}
            solved={solvedOf(track.problems)}
            terms={session?.me?.terms}
          />
        ))}
        {page.labs.length > 0 && (
          <section class="track">
            <div>
              <p class="eyebrow">Experiments</p>
              <h2>Labs</h2>
              <p class="muted">Run real experiments on the code that you wrote.</p>
            </div>
            <ul class="labs">
              {page.labs.map((lab) => (
                <LabCard key={lab.name} lab={lab} standing={standing} counted={counted} />
              ))}
            </ul>
          </section>
        )}
      </main>
      <footer class="muted">
        Made with Replay Lab · <a href={site.root + page.licences}>Licences</a>
      </footer>
    </Shell>
  );
}

function Meter({ done, of, label }: { done: number | null; of: number; label: string }) {
  if (done === null) return <p class="meter">Progress not known yet</p>;
  return (
    <p class="meter">
      <progress aria-label={label} value={done} max={of} />
      {done} of {of} solved
    </p>
  );
}

/** From the assignment that is due first, if one is open: a problem that was begun, or else the first unsolved. */
function NextUp({ standing, me, hidden }: { standing: Standing; me?: Me | null; hidden: boolean }) {
  const unsolved = problems.filter(
    ({ slug }) => !countsAsSolved(standing(slug)) && standing(slug) !== "held",
  );
  const open = unsolved.filter(({ slug }) => !hasPassedBy(me?.terms[slug]?.closes));
  const soonest = assignmentsOf(me)
    .map((assignment) => open.filter(({ slug }) => assignment.problems.includes(slug)))
    .find((some) => some.length > 0);
  const candidates = soonest ?? open;
  const begun = candidates.find(({ slug }) => standing(slug) !== "new");
  const next = begun ?? candidates[0];
  const isAllSolved = problems.every(({ slug }) => countsAsSolved(standing(slug)));
  if (problems.length === 0) return null;
  return (
    <div class="card next-up" style={{ visibility: hidden ? "hidden" : "visible" }}>
      <p class="eyebrow">{isAllSolved ? "Well done" : next ? "Next up" : "For now"}</p>
      <p class="next-title">
        {next?.title ?? (isAllSolved ? "You have solved every problem." : "Nothing is left to hand in.")}
      </p>
      {next && (
        <a class="button primary" href={problemHref(next.slug)}>
          {begun ? "Continue" : "Start"}
          <Icon name="right" />
        </a>
      )}
    </div>
  );
}

interface TrackProps {
  track: Track;
  number: number;
  standing: Standing;
  solved: number | null;
  terms?: Me["terms"];
}

function TrackSection({ track, number, standing, solved, terms }: TrackProps) {
  return (
    <section class="track">
      <div>
        {page.tracks.length > 1 && <p class="eyebrow">Track {number}</p>}
        <h2>{track.title}</h2>
        <p class="muted">{track.summary}</p>
        <Meter done={solved} of={track.problems.length} label={`Solved in ${track.title}`} />
      </div>
      <ol class="card problems">
        {track.problems.map(({ slug, title, difficulty }) => {
          const deadline = deadlineText(terms?.[slug] ?? {});
          return (
            <li key={slug} data-progress={standing(slug)}>
              <ProgressIcon progress={standing(slug)} />
              <span class="name">
                <a href={problemHref(slug)}>{title}</a>
                {deadline && <span class="muted">{deadline}</span>}
              </span>
              <ProgressBadge progress={standing(slug)} />
              <Difficulty level={difficulty} />
            </li>
          );
        })}
      </ol>
    </section>
  );
}

function LabCard({ lab, standing, counted }: { lab: LabSummary; standing: Standing; counted: boolean }) {
  const left = lab.problems.filter((slug) => !hasPassed(standing(slug))).length;
  return (
    <li class="card">
      <h3>
        <Icon name="flask" />
        <a href={`${site.root}labs/${lab.name}/`}>{lab.title}</a>
      </h3>
      <p class="muted">{lab.summary}</p>
      <span hidden={left > 0 && !counted} class={left ? "progress-label" : "progress-label solved"}>
        {left ? `${left} ${left === 1 ? "problem" : "problems"} still to solve` : "Ready to run"}
      </span>
    </li>
  );
}

mount(<List />);
keepOffline();
