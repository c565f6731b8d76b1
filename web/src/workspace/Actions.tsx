import { isUnknown, type Session, serverTime } from "../account/session.ts";
import { site } from "../pages/data.ts";
import type { Where } from "../results/run.ts";
import { Icon } from "../shell/Icon.tsx";
import { formatTime } from "../shell/time.ts";

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

interface ActionsProps {
  /** Whether there is code to grade yet. */
  ready: boolean;
  busy: boolean;
  onStart: (where: Where) => void;
  onStop: () => void;
}

export function Actions({ ready, busy, onStart, onStop }: ActionsProps) {
  return (
    <div class="actions">
      <p id="editor-help">
        <span>
          <kbd>{MODIFIER}</kbd>+<kbd>Enter</kbd> runs.{" "}
        </span>
        <span>
          <kbd>Esc</kbd> then <kbd>Tab</kbd> leaves the editor.
        </span>
      </p>
      {/* It stays focusable when idle, so that pressing it does not lose the keyboard's place. */}
      <button type="button" class="button quiet stop" aria-disabled={!busy} onClick={onStop}>
        <Icon name="stop" />
        Stop
      </button>
      <button
        type="button"
        class={site.backend ? "button" : "button primary"}
        aria-keyshortcuts="Control+Enter Meta+Enter"
        disabled={!ready}
        onClick={() => onStart("browser")}
      >
        <Icon name="play" />
        Run tests
      </button>
      {site.backend && (
        <button type="button" class="button primary" disabled={!ready} onClick={() => onStart("server")}>
          <Icon name="send" />
          Submit
        </button>
      )}
    </div>
  );
}

/** What to know before handing in. */
export function Terms({ session, slug }: { session: Session | null; slug: string }) {
  const me = session?.me;
  const { due, closes, attempts_left: left } = me?.terms[slug] ?? {};
  const passed = (time: string) => Date.parse(time) < serverTime();
  const parts = [];
  if (me?.grading.available === false) parts.push(`This server cannot grade. ${me.grading.reason ?? ""}`);
  if (closes && passed(closes)) {
    parts.push(`Closed ${formatTime(closes)}: further work is practice`);
  } else {
    if (due) parts.push(`${passed(due) ? "Late: was due" : "Due"} ${formatTime(due)}`);
    if (typeof left === "number") parts.push(`${left} ${left === 1 ? "attempt" : "attempts"} left`);
  }
  if (session && isUnknown(session)) parts.push("Deadline and attempts not known");
  else if (session?.connection === "unreachable" && parts.length > 0) parts.push("as last known");
  if (parts.length === 0) return null;
  return (
    <p class="terms">
      <Icon name="clock" />
      {parts.join(" · ")}
    </p>
  );
}
