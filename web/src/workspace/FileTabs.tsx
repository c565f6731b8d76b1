/** Chooses between the student's file and the provided ones. A long list gets a menu as well as tabs. */

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { ProblemPage, ProvidedFile } from "../pages/data.ts";
import { type Tab, Tabs } from "../shell/Tabs.tsx";

const MOST_TABS = 5;
const TABS_BESIDE_MENU = 2;

/** A name may hold spaces, which an element's id may not. */
export function fileId(file: ProvidedFile | null): string {
  return file ? `provided-${encodeURIComponent(file.name)}` : "own-file";
}

/** Modules before data, and the top folder's files before those of other folders. */
function rank({ name }: ProvidedFile): number {
  return (name.includes("/") ? 2 : 0) + (name.endsWith(".py") ? 0 : 1);
}

interface FileTabsProps {
  problem: ProblemPage;
  /** Null for the student's own. */
  selected: ProvidedFile | null;
  onSelect: (file: ProvidedFile | null) => void;
}

export function FileTabs({ problem: { filename, provided }, selected, onSelect }: FileTabsProps) {
  const bar = useRef<HTMLDivElement>(null);
  const ordered = useMemo(() => [...provided].sort((one, other) => rank(one) - rank(other)), [provided]);
  // The pane is drawn again at each key that is typed, and there may be a thousand of these.
  const options = useMemo(
    () =>
      ordered.map((file) => (
        <option key={file.name} value={fileId(file)}>
          {file.name}
        </option>
      )),
    [ordered],
  );
  const hasMenu = provided.length > MOST_TABS;
  const files = hasMenu ? ordered.slice(0, TABS_BESIDE_MENU) : ordered;
  const shown = selected && !files.includes(selected) ? [...files, selected] : files;
  const tabs: Tab<string>[] = [
    { id: fileId(null), label: filename },
    ...shown.map((file) => ({ id: fileId(file), label: file.name, icon: "lock" as const })),
  ];
  const select = (id: string) => onSelect(provided.find((file) => fileId(file) === id) ?? null);

  useLayoutEffect(() => {
    // Not scrollIntoView, which on a phone would move the page too.
    const tab = bar.current?.querySelector<HTMLElement>("[aria-selected=true]");
    const list = tab?.parentElement;
    if (tab && list) list.scrollLeft = tab.offsetLeft - (list.clientWidth - tab.offsetWidth) / 2;
  }, [selected]);

  return (
    <div class="file-tabs" ref={bar}>
      <Tabs label="Files" tabs={tabs} selected={fileId(selected)} onSelect={select} />
      {hasMenu && (
        <select
          aria-label="All provided files"
          value={fileId(selected)}
          onChange={({ currentTarget }) => select(currentTarget.value)}
        >
          <option value={fileId(null)}>{provided.length.toLocaleString("en")} files…</option>
          {options}
        </select>
      )}
    </div>
  );
}
