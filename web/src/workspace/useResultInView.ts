/** Brings the part of a new result that says what to fix into view, on screens that are short of room. */

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Run } from "../results/run.ts";

/** The last of these must be visible: the first failure's values, its traceback, or why the code did not load. */
const ESSENTIAL =
  ".message, [open] .failure > :is(.summary, .input, .call, .difference, .comparison, .frame)";
const MARGIN_PX = 6;

/** The pane borrows height from the editor, until the student goes back to the code. */
export function useResultInView(pane: RefObject<HTMLElement | null>, run: Run | null, edited: boolean): void {
  const report = run?.phase === "graded" ? run.report : null;
  // A stored submission is read afresh when any part of it changes, which is no reason to scroll.
  const shown = run?.where === "server" ? JSON.stringify(report) : report;

  useLayoutEffect(() => {
    const panel = pane.current?.querySelector<HTMLElement>("#panel-results");
    const split = pane.current?.parentElement;
    if (!pane.current || !panel || !split) return;
    panel.scrollTo(0, 0);
    const last = [...panel.querySelectorAll(ESSENTIAL)].at(-1);
    if (!last || edited) return;

    const bottom = () => last.getBoundingClientRect().bottom + MARGIN_PX;
    const reveal = () => panel.scrollBy(0, Math.max(0, bottom() - panel.getBoundingClientRect().bottom));
    split.style.setProperty(
      "--result-height",
      `${bottom() - pane.current.getBoundingClientRect().top + 1}px`,
    );
    reveal();
    // Where the panes are stacked, it is the page that scrolls.
    if (getComputedStyle(panel).overflowY === "visible") last.scrollIntoView({ block: "nearest" });

    const listening = new AbortController();
    const giveBack = () => {
      listening.abort();
      split.style.removeProperty("--result-height");
    };
    const backToCode = () => {
      giveBack();
      reveal();
    };
    const editor = split.querySelector<HTMLElement>(".code-pane .editor-host");
    for (const event of ["click", "wheel", "input"]) {
      editor?.addEventListener(event, backToCode, { signal: listening.signal, passive: true });
    }
    // A link to a line moves the focus there.
    const onFocus = ({ relatedTarget }: FocusEvent) => panel.contains(relatedTarget as Node) && giveBack();
    editor?.addEventListener("focusin", onFocus, { signal: listening.signal });
    return giveBack;
  }, [shown, run?.where, run?.phase]);
}
