/** The page around a lab's panel, which it hands the student's own solutions. */

import { useEffect, useState } from "preact/hooks";
import { fetchNewerPass, PROGRESS_LABELS, useProgress } from "../account/progress.ts";
import { isUnknown, type Session, useSession } from "../account/session.ts";
import type { LabPayload, Solutions } from "../lab";
import { atMost } from "../network/retry.ts";
import { ProgressIcon } from "../shell/badges.tsx";
import { Icon } from "../shell/Icon.tsx";
import { Prose } from "../shell/Prose.tsx";
import { PythonFailure, PythonStatus, usePython } from "../shell/python.tsx";
import { mount, Shell } from "../shell/Shell.tsx";
import { useEventCount } from "../shell/useEventCount.ts";
import { readPass } from "../storage/history.ts";
import { type LabPage, pageData, problemHref, site } from "./data.ts";
import "./lab.css";

const page = pageData<LabPage<LabPayload>>();

const PATIENCE_MS = 2000;

function Lab() {
  const session = useSession();
  const solutions = useSolutions(session);
  const [panel, setPanel] = useState<typeof import("../lab") | "failed" | null>(null);
  const [python, pythonState] = usePython(panel !== null);

  useEffect(() => {
    import("../lab").then(setPanel, () => setPanel("failed"));
  }, []);

  const trail = (
    <a class="button quiet tool" href={site.root}>
      <Icon name="list" />
      <span>All problems</span>
    </a>
  );
  return (
    <Shell trail={trail} status={<PythonStatus state={pythonState} />}>
      <main class="lab-page">
        <div class="card stack">
          <div>
            <p class="eyebrow">Lab</p>
            <h1>{page.title}</h1>
          </div>
          {session && solutions && page.problems.length > 0 && (
            <Requirements session={session} solutions={solutions} />
          )}
          <Prose html={page.description} />
        </div>
        <div class="card stack">
          {pythonState.kind === "failed" && <PythonFailure python={python} reason={pythonState.reason} />}
          {panel === "failed" && <p role="alert">The lab could not be downloaded. Reload the page.</p>}
          {panel && panel !== "failed" && session && solutions && (
            <panel.LabPanel lab={page.lab} python={python} solutions={solutions} user={session.user} />
          )}
        </div>
      </main>
    </Shell>
  );
}

/** The user's latest code that passed each problem, here or on another device. Null until it has been read. */
function useSolutions(session: Session | null): Solutions | null {
  const [solutions, setSolutions] = useState<Solutions | null>(null);
  // A problem may have been solved meanwhile, in another tab or before the Back button.
  const returns = useEventCount("visibilitychange");
  // What was last known may lack a newer pass, so it serves only if the server is slow to answer.
  const connecting = session?.connection === "connecting";
  const passes = page.problems.map(({ slug }) => session?.me?.activity[slug]?.last_pass?.received).join();

  useEffect(() => {
    if (!session || connecting) return;
    const aborter = new AbortController();
    const fetched = new Map<string, string>();
    const show = async () => {
      const entries = page.problems.map(async ({ slug, title }) => {
        const code = fetched.get(slug) ?? (await readPass(session.user, slug))?.code ?? null;
        return [slug, { title, href: problemHref(slug), code }];
      });
      const found = Object.fromEntries(await Promise.all(entries));
      if (!aborter.signal.aborted) setSolutions(found);
    };
    const fetches = page.problems.map(async ({ slug }) => {
      const code = await fetchNewerPass(session, slug, aborter.signal);
      if (code !== null) fetched.set(slug, code);
    });
    // What this browser holds is shown sooner only if the server is slow to answer.
    const arrived = Promise.allSettled(fetches);
    atMost(PATIENCE_MS, arrived).then(async () => {
      await show();
      await arrived;
      if (fetched.size > 0) await show();
    });
    return () => aborter.abort();
  }, [session?.user, connecting, passes, returns]);
  return solutions;
}

function Requirements({ session, solutions }: { session: Session; solutions: Solutions }) {
  const known = useProgress(session, page.problems, solutions);
  return (
    <section class="requirements" aria-labelledby="requirements">
      <h2 id="requirements">This lab runs on your solutions</h2>
      <ul>
        {Object.entries(solutions).map(([slug, { title, href, code }]) => {
          const passed = known?.get(slug) === "outdated" ? "outdated" : "solved";
          const progress = code === null ? "new" : passed;
          const unsolved = isUnknown(session) ? "Not known yet" : "Still to solve";
          return (
            <li key={href}>
              <ProgressIcon progress={progress} />
              <a href={href}>{title}</a>
              <span class={`progress-label ${progress}`}>
                {code === null ? unsolved : PROGRESS_LABELS[progress]}
              </span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

mount(<Lab />);
