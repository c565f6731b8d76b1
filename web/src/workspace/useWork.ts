/** A student's work on one problem: the draft, what has been set aside, and their progress. */

import { useEffect, useState } from "preact/hooks";
import { type Progress, progressOf } from "../account/progress.ts";
import type { User } from "../account/user.ts";
import { type DraftEditor, useDraftEditor } from "../editor/useDraftEditor.ts";
import type { ProblemPage } from "../pages/data.ts";
import type { Entry } from "../storage/database.ts";
import { record } from "../storage/history.ts";
import type { Notice } from "./CodePane.tsx";

export interface Work {
  draft: DraftEditor;
  progress: Progress;
  /** Rises as the history grows. */
  revision: number;
  notice: Notice | null;
  setNotice: (notice: Notice | null) => void;
  remember: (entry: Pick<Entry, "kind" | "code" | "report" | "submission">) => Promise<boolean>;
  /** Puts other code in the editor, and keeps what was there. `what` tells the student of it. */
  replace: (code: string, what: string) => void;
}

export function useWork(problem: ProblemPage, user: User | null): Work {
  const { slug, starter } = problem;
  const [revision, setRevision] = useState(0);
  const [notice, setNotice] = useState<Notice | null>(null);
  const [progress, setProgress] = useState<Progress>("new");

  const remember: Work["remember"] = async (entry) => {
    if (!user) return false;
    try {
      await record({ ...entry, user: user.key, slug, at: Date.now() });
      setRevision((old) => old + 1);
      return true;
    } catch {
      return false;
    }
  };
  const setAside = (code: string) => remember({ kind: "draft", code, report: null });

  const draft = useDraftEditor({
    user: user?.key ?? null,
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
    const kept = old !== starter && old !== code ? setAside(old) : false;
    draft.editor?.replace(code);
    setNotice({ text: (await kept) ? `${what} What you had is in History.` : what });
  };

  useEffect(() => {
    if (user) progressOf(user, slug).then(setProgress);
  }, [user, slug, revision, draft.saved]);

  return { draft, progress, revision, notice, setNotice, remember, replace };
}
