/** The debugger's pane: records the code on an example, and plays the recording. It is downloaded on first use. */

import { useLayoutEffect, useRef } from "preact/hooks";
import { Sentence } from "../results/Failure.tsx";
import { Icon } from "../shell/Icon.tsx";
import { Player } from "./Player.tsx";
import type { Recorder } from "./record.ts";
import type { Recording, Subject } from "./recording.ts";
import { useRecording } from "./useRecording.ts";
import { whyCut } from "./wording.ts";
import "./debugger.css";

export interface DebuggerProps {
  recorder: Recorder;
  subject: Subject;
  /** What the editor holds now. */
  code: string;
  onEdit: (line: number) => void;
}

export function Debugger({ recorder, subject, code, onEdit }: DebuggerProps) {
  const [state, record, stop] = useRecording(recorder, subject, code);
  const box = useRef<HTMLDivElement>(null);
  const recording = state.phase === "ready" ? state.recording : null;
  const isStale = recording !== null && recording.code !== code;
  // The button that starts a recording goes away with the old one, and so does Stop.
  const holdFocus = () => box.current?.closest<HTMLElement>(".debugger")?.focus({ preventScroll: true });
  useLayoutEffect(() => {
    if (state.phase === "recording" || document.activeElement === document.body) holdFocus();
  }, [state.phase]);
  const again = (
    <button type="button" class="button" onClick={() => record()}>
      <Icon name="reset" />
      Record again
    </button>
  );

  return (
    <div class="recording" ref={box}>
      <div role="status">
        {isStale && (
          <p class="notice">
            <span class="spacer">Your code has changed since this recording.</span>
            {again}
          </p>
        )}
        {state.phase === "recording" && (
          <div class="empty">
            <Icon name="spinner" />
            <p>Recording…</p>
            <button type="button" class="button" onClick={stop}>
              Stop recording
            </button>
          </div>
        )}
        {state.phase === "failed" && (
          <div class="empty">
            <p>{state.reason}</p>
            {again}
          </div>
        )}
        {recording?.steps.length === 0 && <NothingRan recording={recording} />}
      </div>
      {recording?.ending.test?.failure && recording.steps.length > 0 && (
        <details class="outcome">
          <summary>
            The whole test was run. <Sentence text={recording.ending.test.failure.split("\n")[0] ?? ""} />
          </summary>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
          <pre class="code" tabIndex={0}>
            {recording.ending.test.failure}
          </pre>
        </details>
      )}
      {state.phase === "ready" && state.recording.steps.length > 0 && (
        <Player
          recorder={recorder}
          recording={state.recording}
          opening={state.step}
          onRecord={record}
          onEdit={isStale ? null : onEdit}
        />
      )}
    </div>
  );
}

function NothingRan({ recording }: { recording: Recording }) {
  const reason =
    recording.ending.test?.failure ?? whyCut(recording) ?? recording.output.map(([, text]) => text).join("");
  return (
    <div class="reading stack">
      <p>None of your lines ran, so there is nothing to step through.</p>
      {reason && <pre class="box code">{reason}</pre>}
    </div>
  );
}
