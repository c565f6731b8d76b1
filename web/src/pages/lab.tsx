/** The page around a lab's panel, which it hands the student's own solutions. */

import { useEffect, useState } from "preact/hooks";
import { passingCode } from "../account/progress.ts";
import { useUser } from "../account/user.ts";
import type { LabPayload, Solutions } from "../lab";
import { ProgressIcon } from "../shell/badges.tsx";
import { Icon } from "../shell/Icon.tsx";
import { Prose } from "../shell/Prose.tsx";
import { PythonFailure, PythonStatus, usePython } from "../shell/python.tsx";
import { mount, Shell } from "../shell/Shell.tsx";
import { type LabPage, pageData, problemHref, site } from "./data.ts";
import "./lab.css";

const page = pageData<LabPage<LabPayload>>();

function Lab() {
  const [user, refreshUser] = useUser();
  const [solutions, setSolutions] = useState<Solutions | null>(null);
  const [panel, setPanel] = useState<typeof import("../lab") | "failed" | null>(null);
  const [python, pythonState] = usePython(panel !== null);

  useEffect(() => {
    import("../lab").then(setPanel, () => setPanel("failed"));
    // A problem may have been solved meanwhile, in another tab or before the Back button.
    addEventListener("visibilitychange", () => document.hidden || refreshUser());
  }, []);
  useEffect(() => {
    if (!user) return;
    const entries = page.problems.map(async ({ slug, title }) => [
      slug,
      { title, href: problemHref(slug), code: await passingCode(user, slug) },
    ]);
    Promise.all(entries).then((found) => setSolutions(Object.fromEntries(found)));
  }, [user]);

  const trail = (
    <a class="button quiet tool" href={site.root}>
      <Icon name="list" />
      <span>All problems</span>
    </a>
  );
  return (
    <Shell user={user} trail={trail} status={<PythonStatus state={pythonState} />}>
      <main class="lab-page">
        <div class="card stack">
          <div>
            <p class="eyebrow">Lab</p>
            <h1>{page.title}</h1>
          </div>
          {solutions && page.problems.length > 0 && <Requirements solutions={solutions} />}
          <Prose html={page.description} />
        </div>
        <div class="card stack">
          {pythonState.kind === "failed" && <PythonFailure python={python} reason={pythonState.reason} />}
          {panel === "failed" && <p role="alert">The lab could not be downloaded. Reload the page.</p>}
          {panel && panel !== "failed" && user && solutions && (
            <panel.LabPanel lab={page.lab} python={python} solutions={solutions} user={user.key} />
          )}
        </div>
      </main>
    </Shell>
  );
}

function Requirements({ solutions }: { solutions: Solutions }) {
  return (
    <section class="requirements" aria-labelledby="requirements">
      <h2 id="requirements">This lab runs on your solutions</h2>
      <ul>
        {Object.values(solutions).map(({ title, href, code }) => (
          <li key={href}>
            <ProgressIcon progress={code === null ? "new" : "solved"} />
            <a href={href}>{title}</a>
            <span class={code === null ? "progress-label" : "progress-label solved"}>
              {code === null ? "Still to solve" : "Solved"}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

mount(<Lab />);
