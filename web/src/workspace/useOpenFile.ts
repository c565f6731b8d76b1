/** Which file the code pane shows. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Editor } from "../editor/Editor.ts";
import type { ProvidedFile } from "../pages/data.ts";

export interface OpenFile {
  /** Null while the student's own file is on show. */
  provided: ProvidedFile | null;
  open: (file: ProvidedFile | null) => void;
  /** Shows the student's own file and gives it the focus, at a line if one is given. */
  focusCode: (line?: number) => void;
}

export function useOpenFile(editor: Editor | null): OpenFile {
  const [provided, open] = useState<ProvidedFile | null>(null);
  /** A hidden editor cannot take the focus. */
  const whenShown = useRef<(() => void) | null>(null);
  useLayoutEffect(() => {
    whenShown.current?.();
    whenShown.current = null;
  }, [provided]);

  const focusCode = (line?: number) => {
    if (!provided) return editor?.focus(line);
    whenShown.current = () => editor?.focus(line);
    open(null);
  };
  return { provided, open, focusCode };
}
