/** For authors: what is wrong with the course, and a page that follows their edits. */

import { useEffect, useState } from "preact/hooks";
import { api } from "../account/api.ts";
import type { CourseState } from "../network/schema.ts";
import { pageJson, site } from "../pages/data.ts";

const POLL_MS = 700;

/** A file may have been saved between the making of this page and the first poll. */
async function pageIsStale(): Promise<boolean> {
  const response = await fetch(location.href, { cache: "no-cache" }).catch(() => null);
  return response !== null && !(await response.text()).includes(pageJson);
}

/** Under `grader serve --reload`, reloads the page when the course changes, and gives its errors. */
export function usePreview(): string[] {
  const [errors, setErrors] = useState<string[]>([]);
  useEffect(() => {
    if (!site.reload) return;
    let shown: string | undefined;
    const poll = async () => {
      // The server may be restarting.
      const course = await api<CourseState>("course").catch(() => null);
      if (course) {
        if (shown === undefined ? await pageIsStale() : course.version !== shown) return location.reload();
        shown = course.version;
        setErrors((old) => (old.join() === course.errors.join() ? old : course.errors));
      }
      setTimeout(poll, POLL_MS);
    };
    poll();
  }, []);
  return errors;
}

export function CourseErrors({ errors }: { errors: string[] }) {
  if (errors.length === 0) return null;
  return (
    <div class="banner course-errors" role="alert">
      <strong>This course has {errors.length === 1 ? "an error" : `${errors.length} errors`}</strong>
      {errors.map((error) => (
        <pre key={error}>{error}</pre>
      ))}
    </div>
  );
}
