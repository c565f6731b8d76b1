import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { LeaveGuard } from "../shell/leaveGuard.ts";
import { DraftFile } from "../storage/drafts.ts";
import { Editor } from "./Editor.ts";

interface Options {
  /** Whose draft it is; null until that is known. */
  user: string | null;
  name: string;
  label: string;
  initial: string;
  plain?: boolean;
  companion?: () => string;
  onDisplaced?: (code: string) => void;
}

export interface DraftEditor {
  host: RefObject<HTMLDivElement | null>;
  editor: Editor | null;
  /** The editor's text, as of the last render. */
  code: string | null;
  /** Whether the latest edit was stored; null before there is a draft. */
  saved: boolean | null;
}

/** An editor, in the element that is given `host`, whose text is saved as it is typed. */
export function useDraftEditor(options: Options): DraftEditor {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor | null>(null);
  const [saved, setSaved] = useState<boolean | null>(null);
  const [code, setCode] = useState<string | null>(null);
  const latest = useRef(options);
  latest.current = options;
  const { user, name } = options;

  useLayoutEffect(() => {
    if (user === null) return;
    let close = () => {};
    DraftFile.open(user, name).then((file) => {
      if (!host.current) return;
      const opened = new Editor(host.current, {
        label: latest.current.label,
        code: file.draft?.code ?? latest.current.initial,
        plain: latest.current.plain,
        companion: () => latest.current.companion?.() ?? "",
        onEdit: (edited) => {
          setCode(edited);
          file.save(edited, latest.current.onDisplaced).then(setSaved);
        },
      });
      const unfollow = file.follow((written) => {
        opened.mirror(written);
        setCode(opened.code);
        setSaved((old) => old ?? true);
      });
      close = () => {
        unfollow();
        opened.destroy();
      };
      setEditor(opened);
      setCode(opened.code);
      if (file.draft) setSaved(true);
    });
    return () => close();
  }, [user, name]);

  useEffect(() => {
    if (saved !== false) return;
    const guard = new LeaveGuard();
    guard.set(true);
    return () => guard.set(false);
  }, [saved]);

  return { host, editor, code, saved };
}
