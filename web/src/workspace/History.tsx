/** Past runs from this browser, and submissions and displaced drafts from any. */

import { useEffect, useState } from "preact/hooks";
import { syncsDrafts } from "../account/draftSync.ts";
import { apiWithRetry, type Session } from "../account/session.ts";
import { asEntry, fetchSubmissions } from "../account/submissions.ts";
import { Code } from "../editor/highlight.tsx";
import type { Drafts } from "../network/schema.ts";
import { site } from "../pages/data.ts";
import { describeReport } from "../results/wording.ts";
import { Icon } from "../shell/Icon.tsx";
import { formatTime } from "../shell/time.ts";
import type { Entry } from "../storage/database.ts";
import { readHistory } from "../storage/history.ts";

const KINDS = { run: "Browser run", submission: "Submission", draft: "Draft" };

async function serverEntries(session: Session, slug: string, signal: AbortSignal): Promise<Entry[]> {
  const { user } = session;
  const [submissions, drafts] = await Promise.all([
    fetchSubmissions(user, { problem: slug }, signal),
    syncsDrafts(session) ? apiWithRetry<Drafts>(user, `drafts/${slug}`, { signal }) : null,
  ]);
  const displaced = (drafts?.displaced ?? []).map(
    ({ code, edited_at }): Entry => ({
      user,
      slug,
      kind: "draft",
      code,
      at: Date.parse(edited_at),
      report: null,
    }),
  );
  return [...submissions.map((submission) => asEntry(user, slug, submission)), ...displaced];
}

/** The same for an entry of this browser's and for the server's copy of it. */
const identity = ({ submission, kind, code }: Entry) => submission ?? `${kind} ${code}`;

interface HistoryProps {
  session: Session;
  slug: string;
  /** Changes when there is more to show. */
  revision: number;
  onRestore: (entry: Entry) => void;
}

export function History({ session, slug, revision, onRestore }: HistoryProps) {
  const [local, setLocal] = useState<Entry[] | null>(null);
  const [remote, setRemote] = useState<Entry[] | null>(null);
  const { user, me } = session;
  useEffect(() => {
    const aborter = new AbortController();
    readHistory(user, slug).then(setLocal, () => setLocal([]));
    if (me) serverEntries(session, slug, aborter.signal).then(setRemote, () => {});
    return () => aborter.abort();
  }, [user, slug, revision, me === null, JSON.stringify(me?.activity[slug])]);
  if (!local) return null;

  const entries = [
    ...new Map([...local, ...(remote ?? [])].map((entry) => [identity(entry), entry])).values(),
  ];
  const missing = site.backend && !remote && (
    <p class="muted history-note">Work from other devices appears once the server has answered.</p>
  );
  if (entries.length === 0) {
    return (
      <div class="empty">
        <Icon name="clock" />
        <p>Each run is kept here, so that you can go back to it.</p>
        {missing}
      </div>
    );
  }
  return (
    <>
      <ol class="history" aria-label="Past runs">
        {entries
          .sort((a, b) => b.at - a.at)
          .map((entry) => (
            <Past key={identity(entry)} entry={entry} onRestore={onRestore} />
          ))}
      </ol>
      {missing}
    </>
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
            {kind === "run" && report?.runtime === "native" ? "Practice run" : KINDS[kind]} · {formatTime(at)}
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
