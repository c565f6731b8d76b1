/** Offers to find the wrong line, after a failure that no known mistake explains. */

import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { ProblemPage } from "../pages/data.ts";
import type { Change, Run } from "../results/run.ts";
import type { Python } from "../runtime";
import { Icon } from "../shell/Icon.tsx";
import type { Tests } from "../workspace/useTests.ts";
import { type Search, useLineSearch } from "./useLineSearch.ts";
import "./findLine.css";

interface FindLineProps {
  /** Null where the browser cannot run the problem. */
  python: Python | null;
  problem: ProblemPage;
  tests: Tests;
  run: Run | null;
  change: Change;
  onLine: (line: number) => void;
}

interface FinderProps extends Pick<FindLineProps, "tests" | "change" | "onLine"> {
  python: Python;
  code: string;
  failed: string[];
}

const NOTHING_FOUND =
  "No line stands out. The fault may be a missing step or case, or be in several places. " +
  "Work the first failing example by hand, and compare each step with what your code does.";

export function FindLine({ python, problem, run, ...rest }: FindLineProps) {
  if (run?.phase !== "graded" || !problem.find_line) return null;
  const { verdict, mistake, tests } = run.report;
  const failed = tests.filter((test) => test.status !== "passed" && !test.secret).map(({ id }) => id);
  // Secret tests are never searched, and a problem that the browser cannot run is not either.
  if (verdict !== "failed" || mistake || failed.length === 0 || !python) return null;
  return <Finder key={`${failed}\n${run.code}`} python={python} code={run.code} failed={failed} {...rest} />;
}

function Finder({ python, tests, code, failed, change, onLine }: FinderProps) {
  const { search, start, stop } = useLineSearch(python, tests, code, failed);
  const searching = search.phase === "searching";
  const lines = search.phase === "done" ? search.lines : [];
  useEffect(() => {
    if (change) stop();
  }, [change]);

  // The button goes when the answer comes, and must not take the keyboard's place with it.
  const [region, button] = [useRef<HTMLElement>(null), useRef<HTMLButtonElement>(null)];
  const hadFocus = button.current !== null && document.activeElement === button.current;
  useLayoutEffect(() => {
    if (hadFocus && !button.current) (region.current?.querySelector("button") ?? region.current)?.focus();
  });

  if (change && lines.length === 0) return null;
  return (
    <section
      class={`find-line ${search.phase === "done" && !change ? "callout" : ""}`}
      aria-label="Find the line"
      data-find-line={change ? "stale" : search.phase}
      tabIndex={-1}
      ref={region}
    >
      {search.phase !== "done" ? (
        <button type="button" class="button" onClick={searching ? stop : start} ref={button}>
          <Icon name={searching ? "stop" : "bulb"} />
          {searching ? "Stop searching" : "Find the line"}
        </button>
      ) : (
        !change && <Icon name="bulb" />
      )}
      {searching && <progress aria-label="Searching" value={search.progress} />}
      <div class="answer">
        <p role="status">{change ? stale(change) : wording(search)}</p>
        {!change && lines.length > 0 && (
          <ul>
            {lines.map((line) => (
              <li key={line}>
                <button type="button" class="link" onClick={() => onLine(line)}>
                  Line {line}
                </button>
                <code>{code.split(/\r\n?|\n/)[line - 1]?.trim()}</code>
              </li>
            ))}
          </ul>
        )}
      </div>
    </section>
  );
}

function wording(search: Search): string {
  switch (search.phase) {
    case "offered":
      return "Stuck? This looks for the wrong line, in up to 10 seconds.";
    case "searching":
      return "Searching for the line…";
    case "stopped":
      return "The search was stopped.";
    case "broken":
      return `The search could not run. ${search.reason}`;
    case "done": {
      const { lines } = search;
      if (lines.length === 0) return NOTHING_FOUND;
      const numbers = new Intl.ListFormat("en").format(lines.map(String));
      return `Look at line${lines.length > 1 ? "s" : ""} ${numbers}. Something there is probably wrong, or missing.`;
    }
  }
}

function stale(change: Change): string {
  const what = change === "code" ? "Your code has" : "The tests have";
  return `${what} changed since the search for a line. Run the tests again.`;
}
