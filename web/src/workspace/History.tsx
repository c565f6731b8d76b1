/** Past runs from this browser, and submissions from any. */

import { useEffect, useState } from "preact/hooks";
import { pastSubmissions } from "../account/api.ts";
import { Code } from "../editor/highlight.tsx";
import { site } from "../pages/data.ts";
import { describeReport } from "../results/run.ts";
import { Icon } from "../shell/Icon.tsx";
import { formatTime } from "../shell/time.ts";
import type { Entry } from "../storage/database.ts";
import { readHistory } from "../storage/history.ts";

const KINDS = { run: "Browser run", submission: "Submission", draft: "Draft" };

async function serverEntries(user: string, slug: string): Promise<Entry[]> {
  return (await pastSubmissions(slug)).map(({ id, code, report, received }) => ({
    user,
    slug,
    kind: "submission",
    code,
    at: Date.parse(received),
    report,
    submission: id,
  }));
}

interface HistoryProps {
  user: string;
  slug: string;
  /** Changes when there is more to show. */
  revision: number;
  onRestore: (entry: Entry) => void;
}

export function History({ user, slug, revision, onRestore }: HistoryProps) {
  const [local, setLocal] = useState<Entry[] | null>(null);
  const [remote, setRemote] = useState<Entry[]>([]);
  useEffect(() => {
    readHistory(user, slug).then(setLocal, () => setLocal([]));
    // With no server, the submissions that this browser made are still listed.
    if (site.backend) serverEntries(user, slug).then(setRemote, () => {});
  }, [user, slug, revision]);
  if (!local) return null;

  const onServer = new Set(remote.map((entry) => entry.submission));
  const entries = [...remote, ...local.filter((entry) => !onServer.has(entry.submission))];
  if (entries.length === 0) {
    return (
      <div class="empty">
        <Icon name="clock" />
        <p>Each run is kept here, so that you can go back to it.</p>
      </div>
    );
  }
  return (
    <ol class="history" aria-label="Past runs">
      {entries
        .sort((a, b) => b.at - a.at)
        .map((entry) => (
          <Past key={entry.submission ?? `local ${entry.id}`} entry={entry} onRestore={onRestore} />
        ))}
    </ol>
  );
}

function Past({ entry, onRestore }: { entry: Entry; onRestore: (entry: Entry) => void }) {
  const [open, setOpen] = useState(false);
  const { kind, report, at, code } = entry;
  const passed = report?.verdict === "passed";
  const unreported = kind === "draft" ? "Set aside when it was replaced" : "Not graded yet";
  return (
    <li>
      <div class="row">
        <span class={`state ${report ? (passed ? "passed" : "failed") : "waiting"}`}>
          <Icon name={report ? (passed ? "passed" : "failed") : "clock"} />
        </span>
        <p>
          <strong>{report ? describeReport(report) : unreported}</strong>
          <span class="muted">
            {KINDS[kind]} · {formatTime(at)}
          </span>
        </p>
        <button type="button" class="button quiet" aria-expanded={open} onClick={() => setOpen(!open)}>
          Code
        </button>
        <button type="button" class="button" onClick={() => onRestore(entry)}>
          Restore
        </button>
      </div>
      {open && (
        <div class="box">
          <Code code={code} />
        </div>
      )}
    </li>
  );
}
