/** For authors: what is wrong with the course, and a page that follows their edits. */

import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { api } from "../account/api.ts";
import type { CourseState } from "../network/schema.ts";
import { pageJson, site } from "../pages/data.ts";
import { reloadInPlace, returnToPlace } from "./keepPlace.ts";

const POLL_MS = 700;

/** A file may have been saved between the making of this page and the first poll. */
async function pageIsStale(): Promise<boolean> {
  const response = await fetch(location.href, { cache: "no-cache" }).catch(() => null);
  return response !== null && !(await response.text()).includes(pageJson);
}

type Findings = Pick<CourseState, "errors" | "warnings" | "checking">;

/**
 * Under `grader serve --reload`, reloads the page when the course changes, and gives what `verify` finds.
 * `errors` are those that came with the page.
 */
export function usePreview(errors: string[]): Findings {
  const [latest, setLatest] = useState<CourseState | null>(null);
  useLayoutEffect(() => {
    if (site.reload) returnToPlace();
  }, []);
  useEffect(() => {
    if (!site.reload) return;
    let shown: string | undefined;
    const poll = async () => {
      // The server may be restarting.
      const course = await api<CourseState>("course").catch(() => null);
      if (course) {
        if (shown === undefined ? await pageIsStale() : course.version !== shown) return reloadInPlace();
        shown = course.version;
        setLatest((old) => (JSON.stringify(old) === JSON.stringify(course) ? old : course));
      }
      setTimeout(poll, POLL_MS);
    };
    poll();
  }, []);
  return latest ?? { errors, warnings: [], checking: site.reload };
}

export function CourseErrors({ errors, warnings, checking }: Findings) {
  if (!site.reload && errors.length === 0) return null;
  const verdict = errors.length + warnings.length === 0 ? "No errors or warnings" : "All checks have run";
  const progress = <span class="course-progress">{checking ? "Checking the course…" : verdict}</span>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it.
    <section class="course-findings" aria-label="Checks of the course" tabIndex={0}>
      {errors.length > 0 && (
        <div class="banner course-errors" role="alert">
          <strong>This course has {errors.length === 1 ? "an error" : `${errors.length} errors`}</strong>
          <FindingList findings={errors} />
        </div>
      )}
      {warnings.length > 0 ? (
        <details class="banner">
          <summary>
            {warnings.length === 1 ? "1 warning" : `${warnings.length} warnings`} {progress}
          </summary>
          <FindingList findings={warnings} />
        </details>
      ) : (
        <p class="banner quiet">{progress}</p>
      )}
    </section>
  );
}

/** A finding's first line says where and what. The rest is detail. */
function FindingList({ findings }: { findings: string[] }) {
  return (
    <>
      {findings.map((finding) => {
        const [headline, ...detail] = finding.split("\n");
        return (
          <pre key={finding}>
            {headline}
            {detail.length > 0 && <span>{detail.join("\n")}</span>}
          </pre>
        );
      })}
    </>
  );
}
