import { useEffect } from "preact/hooks";
import type { Python } from "../runtime";
import type { Editor } from "./Editor.ts";
import type { Warning } from "./warnings.ts";

const LINT = "grader.runtimes.browser.worker.lint";

/** Has Python check the code as it is typed. `python` is null until it has loaded. */
export function useWarnings(editor: Editor | null, python: Python | null): void {
  useEffect(() => {
    if (!editor || !python) return;
    editor.showWarnings(
      (code) => python.call(LINT, "lint", code, () => {}, { background: true }) as Promise<Warning[]>,
    );
  }, [editor, python]);
}
