/** The editor or a provided file, with its controls above it and the buttons that grade it below. */

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { DraftEditor } from "../editor/useDraftEditor.ts";
import type { ProblemPage } from "../pages/data.ts";
import { Icon, type IconName } from "../shell/Icon.tsx";
import { FileTabs, fileId } from "./FileTabs.tsx";
import { baseName, download, readUpload } from "./files.ts";
import { ProvidedView } from "./ProvidedView.tsx";
import type { DraftSync } from "./useDraftSync.ts";
import type { OpenFile } from "./useOpenFile.ts";

export interface Notice {
  text: string;
  error?: boolean;
  /** Offers to undo the last change, for as long as the editor holds this code. */
  undoes?: string;
}

interface CodePaneProps {
  problem: ProblemPage;
  draft: DraftEditor;
  sync: DraftSync;
  file: OpenFile;
  onUndo: () => void;
  notice: Notice | null;
  onNotice: (notice: Notice | null) => void;
  onReplace: (code: string, what: string) => void;
  children: ComponentChildren;
}

export function CodePane(props: CodePaneProps) {
  const { problem, draft, sync, file, notice, onNotice, onReplace, onUndo, children } = props;
  const picker = useRef<HTMLInputElement>(null);
  const { filename, slug } = problem;
  // Most problems' files have the same name, and their downloads land in one folder.
  const savedAs = filename === "solution.py" ? `${slug.replaceAll("-", "_")}.py` : baseName(filename);
  const hasTabs = problem.provided.length > 0;
  const { editor, saved, host } = draft;

  const upload = async () => {
    const file = picker.current?.files?.[0];
    if (!file || !picker.current) return;
    // So that the same file can be picked again.
    picker.current.value = "";
    try {
      onReplace(await readUpload(file), `Loaded ${file.name}.`);
    } catch (error) {
      onNotice({ text: (error as Error).message, error: true });
    }
  };
  const tool = (label: string, icon: IconName, onClick: () => void) => (
    <button type="button" class="button quiet tool" title={label} disabled={!editor} onClick={onClick}>
      <Icon name={icon} />
      <span>{label}</span>
    </button>
  );
  const panel = (id: string) =>
    hasTabs ? ({ role: "tabpanel", id: `panel-${id}`, "aria-labelledby": `tab-${id}` } as const) : {};

  return (
    <section id="code" class="pane code-pane" aria-label="Your solution">
      {hasTabs && <FileTabs problem={problem} selected={file.provided} onSelect={file.open} />}
      <div class="files">
        <div class={file.provided ? "file covered" : "file"} {...panel(fileId(null))}>
          <div class="pane-bar">
            <span class="file-name">{filename}</span>
            {saved && <span class="saved">{sync.unsent ? "Saved in this browser" : "Saved"}</span>}
            <span class="spacer" />
            {tool("Upload", "upload", () => picker.current?.click())}
            {tool("Download", "download", () => editor && download(savedAs, editor.code))}
            {tool("Reset", "reset", () => onReplace(problem.starter, "Back to the starter code."))}
            <input
              type="file"
              accept=".py,.ipynb,.txt"
              hidden
              ref={picker}
              disabled={!editor}
              onChange={upload}
            />
          </div>
          <div role="status">
            {saved === false && (
              <p class="notice error">This browser is not saving your work. Download it before you leave.</p>
            )}
            {sync.awaited && (
              <p class="notice">Your draft is on its way from the server. If you type now, both are kept.</p>
            )}
            {notice && (
              <p class={notice.error ? "notice error" : "notice"}>
                <span class="spacer">{notice.text}</span>
                {notice.undoes === draft.code && (
                  <button type="button" class="link" onClick={onUndo}>
                    Undo
                  </button>
                )}
                <button
                  type="button"
                  class="button quiet"
                  aria-label="Dismiss"
                  onClick={() => onNotice(null)}
                >
                  <Icon name="cross" />
                </button>
              </p>
            )}
          </div>
          <div class="editor-host" ref={host} />
        </div>
        {file.provided && (
          <div class="file provided" key={file.provided.name} {...panel(fileId(file.provided))}>
            <ProvidedView file={file.provided} />
          </div>
        )}
      </div>
      {children}
    </section>
  );
}
