/** Ways to the neighbouring problems. */

import { type ProblemPage, type ProblemSummary, problemHref, site } from "../pages/data.ts";
import type { Where } from "../results/run.ts";
import { Icon } from "../shell/Icon.tsx";

export function Neighbours({ problem }: { problem: ProblemPage }) {
  const link = (other: ProblemSummary | null, word: string, icon: "left" | "right") => {
    const label = `${word}: ${other?.title}`;
    return (
      other && (
        <a class="button quiet" href={problemHref(other.slug)} aria-label={label} title={label}>
          <Icon name={icon} />
        </a>
      )
    );
  };
  return (
    <nav aria-label="Problems">
      <a class="button quiet tool" href={site.root}>
        <Icon name="list" />
        <span>All problems</span>
      </a>
      {link(problem.previous, "Previous", "left")}
      {link(problem.next, "Next", "right")}
    </nav>
  );
}

/** What to do after a pass. */
export function Onward(props: { problem: ProblemPage; where?: Where; onSolution: () => void }) {
  const { problem, where, onSolution } = props;
  if (site.backend && where !== "server") return null;
  return (
    <div class="row">
      <a class="button primary" href={problem.next ? problemHref(problem.next.slug) : site.root}>
        {problem.next ? "Next problem" : "Back to the course"}
        <Icon name="right" />
      </a>
      {problem.solution && (
        <button type="button" class="button" onClick={onSolution}>
          Compare with the reference
        </button>
      )}
    </div>
  );
}
