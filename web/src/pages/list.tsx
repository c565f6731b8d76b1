/** The course's front page: what to do next, the tracks in teaching order, and the labs. */

import { useEffect, useState } from "preact/hooks";
import { type Progress, progressOf } from "../account/progress.ts";
import { type User, useUser } from "../account/user.ts";
import { keepOffline } from "../offline/register.ts";
import { Difficulty, ProgressBadge, ProgressIcon } from "../shell/badges.tsx";
import { Icon } from "../shell/Icon.tsx";
import { mount, Shell } from "../shell/Shell.tsx";
import { formatTime } from "../shell/time.ts";
import { type LabSummary, type ListPage, pageData, problemHref, site, type Track } from "./data.ts";
import "./list.css";

const page = pageData<ListPage>();
const problems = page.tracks.flatMap((track) => track.problems);

type Standing = (slug: string) => Progress;

function List() {
  const [user, refreshUser] = useUser();
  const [known, setKnown] = useState<Map<string, Progress> | null>(null);
  useEffect(() => {
    if (!user) return;
    const entries = problems.map(async ({ slug }) => [slug, await progressOf(user, slug)] as const);
    Promise.all(entries).then((found) => setKnown(new Map(found)));
  }, [user]);
  useEffect(() => {
    // The Back button may bring this page back as it was, from before a problem was solved.
    window.addEventListener("pageshow", (event) => event.persisted && refreshUser());
  }, []);
  const standing: Standing = (slug) => known?.get(slug) ?? "new";
  const solved = problems.filter(({ slug }) => standing(slug) === "solved").length;

  return (
    <Shell user={user} errors={page.errors}>
      <main class="course">
        <div class="hero">
          <div>
            <h1>{site.course}</h1>
            <p class="lead">{page.summary}</p>
            {problems.length > 0 && <Meter done={solved} of={problems.length} label="Problems solved" />}
          </div>
          <NextUp standing={standing} hidden={!known} />
        </div>
        {problems.length === 0 && <p class="empty">No problem is open yet.</p>}
        {page.tracks.map((track, index) => (
          <TrackSection key={track.title} track={track} number={index + 1} standing={standing} user={user} />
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
                <LabCard key={lab.name} lab={lab} standing={standing} />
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

function Meter({ done, of, label }: { done: number; of: number; label: string }) {
  return (
    <p class="meter">
      <progress aria-label={label} value={done} max={of} />
      {done} of {of} solved
    </p>
  );
}

/** The first problem that was begun and not finished, or else the first that is unsolved. */
function NextUp({ standing, hidden }: { standing: Standing; hidden: boolean }) {
  const unsolved = problems.filter(({ slug }) => standing(slug) !== "solved");
  const begun = unsolved.find(({ slug }) => standing(slug) !== "new");
  const next = begun ?? unsolved[0];
  if (problems.length === 0) return null;
  return (
    <div class="card next-up" style={{ visibility: hidden ? "hidden" : "visible" }}>
      <p class="eyebrow">{next ? "Next up" : "Well done"}</p>
      <p class="next-title">{next?.title ?? "You have solved every problem."}</p>
      {next && (
        <a class="button primary" href={problemHref(next.slug)}>
          {begun ? "Continue" : "Start"}
          <Icon name="right" />
        </a>
      )}
    </div>
  );
}

function TrackSection(props: { track: Track; number: number; standing: Standing; user: User | null }) {
  const { track, number, standing, user } = props;
  const solved = track.problems.filter(({ slug }) => standing(slug) === "solved").length;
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
          const due = user?.terms?.[slug]?.due;
          return (
            <li key={slug} data-progress={standing(slug)}>
              <ProgressIcon progress={standing(slug)} />
              <span class="name">
                <a href={problemHref(slug)}>{title}</a>
                {due && <span class="muted">Due {formatTime(due)}</span>}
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

function LabCard({ lab, standing }: { lab: LabSummary; standing: Standing }) {
  const left = lab.problems.filter((slug) => ["new", "started"].includes(standing(slug))).length;
  return (
    <li class="card">
      <h3>
        <Icon name="flask" />
        <a href={`${site.root}labs/${lab.name}/`}>{lab.title}</a>
      </h3>
      <p class="muted">{lab.summary}</p>
      <span class={left ? "progress-label" : "progress-label solved"}>
        {left ? `${left} ${left === 1 ? "problem" : "problems"} still to solve` : "Ready to run"}
      </span>
    </li>
  );
}

mount(<List />);
// With a server, the download of Python waits until a page needs it.
if (!site.backend) keepOffline();
