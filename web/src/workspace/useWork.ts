/** A student's work on one problem: the draft, what has been set aside, and their progress. */

import { useState } from "preact/hooks";
import { type Session, serverTime } from "../account/session.ts";
import { type DraftEditor, useDraftEditor } from "../editor/useDraftEditor.ts";
import type { ProblemSummary } from "../pages/data.ts";
import type { Entry } from "../storage/database.ts";
import { record } from "../storage/history.ts";
import type { Notice } from "./CodePane.tsx";
import { type DraftSync, useDraftSync } from "./useDraftSync.ts";

export interface Work {
  draft: DraftEditor;
  sync: DraftSync;
  /** Rises as the history grows. */
  revision: number;
  notice: Notice | null;
  setNotice: (notice: Notice | null) => void;
  remember: (entry: Omit<Entry, "user" | "slug">) => Promise<boolean>;
  /** Puts other code in the editor, and keeps what was there. `what` tells the student of it. */
  replace: (code: string, what: string) => void;
}

export function useWork({ slug, starter }: ProblemSummary, session: Session | null): Work {
  const [revision, setRevision] = useState(0);
  const [notice, setNotice] = useState<Notice | null>(null);

  const remember: Work["remember"] = async (entry) => {
    if (!session) return false;
    try {
      await record({ ...entry, user: session.user, slug });
      setRevision((old) => old + 1);
      return true;
    } catch {
      return false;
    }
  };
  const setAside = async (code: string) =>
    code !== starter && remember({ kind: "draft", code, report: null, at: serverTime() });

  const sync = useDraftSync(session, slug, async (replaced) => {
    if (replaced === null) {
      setRevision((old) => old + 1);
      setNotice({
        text: "Another device had a different draft. The later one is here, and the other is in History.",
      });
    } else if (await setAside(replaced)) {
      setNotice({ text: "This is your later draft from another device. What you had here is in History." });
    }
  });
  const draft = useDraftEditor({
    user: session && sync.ready ? session.user : null,
    name: slug,
    label: "Your code",
    initial: starter,
    onDisplaced: (code) => {
      setAside(code);
      setNotice({ text: "Another tab had changed this draft. Its version is in History." });
    },
  });

  const replace: Work["replace"] = async (code, what) => {
    const old = draft.editor?.code ?? starter;
    if (old === code) return setNotice({ text: what });
    draft.editor?.replace(code);
    const text = (await setAside(old)) ? `${what} What you had is in History.` : what;
    setNotice({ text, undoes: code });
  };

  return { draft, sync, revision, notice, setNotice, remember, replace };
}
