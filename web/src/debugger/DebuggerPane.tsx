/** The pane that takes the statement's place while the student steps. All else in this folder is loaded late. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Sentence } from "../results/Failure.tsx";
import { Icon } from "../shell/Icon.tsx";
import type { DebuggerProps } from "./Debugger.tsx";
import "./pane.css";

interface PaneProps extends DebuggerProps {
  /** Why Python in the browser cannot run the problem, if it cannot. */
  lack: string | null;
  onClose: () => void;
}

export function DebuggerPane({ lack, onClose, ...props }: PaneProps) {
  const [loaded, setLoaded] = useState<typeof import("./Debugger.tsx") | "failed" | null>(null);
  const pane = useRef<HTMLElement>(null);
  useEffect(() => {
    if (!lack) import("./Debugger.tsx").then(setLoaded, () => setLoaded("failed"));
  }, []);
  useLayoutEffect(() => {
    pane.current?.focus({ preventScroll: true });
    // On a phone it is above the code.
    pane.current?.scrollIntoView({ block: "nearest" });
  }, [props.subject]);

  const onKeyDown = (event: KeyboardEvent) => event.key === "Escape" && onClose();
  return (
    <section class="pane debugger" ref={pane} aria-label="Debugger" tabIndex={-1} onKeyDown={onKeyDown}>
      <div class="pane-bar">
        <h1>Debugger</h1>
        <p class="subject">
          <Sentence text={props.subject.title ?? "Scratch"} />
        </p>
        <button type="button" class="button quiet" aria-keyshortcuts="Escape" onClick={onClose}>
          <Icon name="cross" />
          Close
        </button>
      </div>
      {lack && (
        <p class="empty">
          The debugger runs in your browser, so it cannot run this problem. {lack} To use a debugger of your
          own, download the exercise.
        </p>
      )}
      {loaded === "failed" && (
        <p class="empty">The debugger could not be downloaded. Reload the page to try again.</p>
      )}
      {loaded && loaded !== "failed" && <loaded.Debugger {...props} />}
    </section>
  );
}
