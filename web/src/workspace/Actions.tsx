import { site } from "../pages/data.ts";
import type { Where } from "../results/run.ts";
import { Icon } from "../shell/Icon.tsx";

const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

interface ActionsProps {
  /** Whether there is code to grade yet. */
  ready: boolean;
  busy: boolean;
  /** False for an instructor who is viewing as a student. */
  maySubmit: boolean;
  onStart: (where: Where) => void;
  onStop: () => void;
}

export function Actions({ ready, busy, maySubmit, onStart, onStop }: ActionsProps) {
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
        <button
          type="button"
          class="button primary"
          disabled={!ready || !maySubmit}
          onClick={() => onStart("server")}
        >
          <Icon name="send" />
          Submit
        </button>
      )}
    </div>
  );
}
