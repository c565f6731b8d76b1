/** Shows one recording, a step at a time. */

import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { Sentence } from "../results/Failure.tsx";
import { Icon } from "../shell/Icon.tsx";
import { CallStack } from "./CallStack.tsx";
import { Controls, moveFor } from "./Controls.tsx";
import { Landmarks } from "./Landmarks.tsx";
import { Listing } from "./Listing.tsx";
import { lineCounts, openingStep, previousInFrame, stackAt, visit } from "./navigation.ts";
import type { Recorder } from "./record.ts";
import type { Recording, Step } from "./recording.ts";
import { type Rerecord, useSnapshot } from "./useRecording.ts";
import { holdsNonFinite, Variables } from "./Variables.tsx";
import { count, nameOf, whatChanged, whatHappens, whatIsRead } from "./wording.ts";

interface PlayerProps {
  recorder: Recorder;
  recording: Recording;
  /** The step to open at, if not the usual one. */
  opening: number | null;
  onRecord: Rerecord;
  /** Null if the editor's lines may no longer be these. */
  onEdit: ((line: number) => void) | null;
}

export function Player({ recorder, recording, opening, onRecord, onEdit }: PlayerProps) {
  const { steps, subject, ending } = recording;
  const clamped = (index: number) => Math.min(index, steps.length - 1);
  /** `viewed` is `at`, unless a caller has been chosen in the call stack. */
  const [{ at, viewed }, setPlace] = useState(() => {
    const first = clamped(opening ?? openingStep(recording));
    return { at: first, viewed: first };
  });
  const go = (index: number) => setPlace({ at: clamped(index), viewed: clamped(index) });
  const step = steps[viewed] as Step;
  const found = useSnapshot(recorder, recording, viewed);
  const snapshot = typeof found === "object" ? found : undefined;
  const previous = steps[previousInFrame(steps, viewed) ?? -1]?.line;
  const counts = useMemo(() => lineCounts(steps, step.script), [step.script]);
  const script = "script" in subject.example ? subject.example.script : "";
  const source = step.script ? script : recording.code;
  const findings = ending.non_finite.filter((finding) => finding.script === step.script);
  const isUnexplained =
    ending.search_cut && ending.non_finite.length === 0 && snapshot && holdsNonFinite(snapshot);
  const printed = recording.output.filter(([index]) => index <= at || at === steps.length - 1);

  const box = useRef<HTMLDivElement>(null);
  const state = useRef<HTMLElement>(null);
  const log = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    // Not if the student has gone back to the editor while this was being recorded.
    if (box.current?.closest(".debugger")?.contains(document.activeElement))
      box.current.querySelector<HTMLElement>(".moves .primary")?.focus({ preventScroll: true });
  }, []);
  useLayoutEffect(() => {
    if (state.current) revealChange(state.current);
    log.current?.scrollTo(0, log.current.scrollHeight);
  }, [snapshot, at]);

  const onKeyDown = (event: KeyboardEvent) => {
    const [move, target] = [moveFor(event), event.target as HTMLElement];
    // A wide table needs the arrows to scroll.
    const scrolls = target === state.current && target.scrollWidth > target.clientWidth;
    if (!move || scrolls) return;
    event.preventDefault();
    // Keys can come faster than the page is drawn.
    setPlace((place) => {
      const index = move(steps, place.at);
      return { at: index, viewed: index };
    });
  };

  const changes =
    snapshot && previous !== undefined && viewed === at ? whatChanged(snapshot, previous) : null;
  const happens =
    viewed === at
      ? whatHappens(step, snapshot)
      : `\`${nameOf(step)}\`, as it was before line ${step.line} made its call.`;
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the keys are shortcuts for the buttons in it.
    <div class="player" ref={box} onKeyDown={onKeyDown}>
      <Landmarks recording={recording} onGo={go} onRecord={onRecord} />
      <Controls steps={steps} at={at} onGo={go} />
      <div class="code-side">
        <div class="where">
          <CallStack
            steps={steps}
            stack={stackAt(steps, at)}
            viewed={viewed}
            onView={(index) => setPlace({ at, viewed: index })}
          />
          {onEdit && !step.script && (
            <button type="button" class="link" onClick={() => onEdit(step.line)}>
              Edit line {step.line}
            </button>
          )}
        </div>
        <Listing
          source={source}
          label={step.script ? "Recorded script" : "Recorded code"}
          step={step}
          previous={previous}
          counts={counts}
          flags={new Map(findings.map(({ line, what }) => [line, what]))}
          onVisit={(line, by) => go(visit(steps, at, by, line, step.script))}
        />
      </div>
      <div class="state-side">
        <p class="narration" role="status" aria-busy={!found} data-kind={step.kind}>
          <span class="visually-hidden">Step {count(at + 1)}. </span>
          {changes && <Sentence text={`${changes} `} />}
          <strong>
            <Sentence text={happens} />
          </strong>
          {step.kind === "line" && <Sentence text={whatIsRead(snapshot)} />}
          {step.kind === "line" && (
            <span class="visually-hidden"> {source.split("\n")[step.line - 1]?.slice(0, 200)}</span>
          )}
        </p>
        {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
        <section class="variables" ref={state} aria-label="Variables" aria-busy={!found} tabIndex={0}>
          {isUnexplained && (
            <p class="muted">
              The run is too long to search all of it for the line that made a NaN or an infinity.
            </p>
          )}
          {snapshot ? (
            <Variables snapshot={snapshot} verb={step.kind === "yield" ? "yields" : "returns"} />
          ) : (
            <p class="muted waiting">
              {!found && <Icon name="spinner" />}
              {found ?? "Running again, to this step…"}
            </p>
          )}
        </section>
        {printed.length > 0 && (
          <section class="box printed-so-far" aria-label="Printed so far">
            <div class="box-title">Printed so far</div>
            {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
            <pre class="code" ref={log} tabIndex={0}>
              {printed.map(([, text]) => text).join("")}
            </pre>
          </section>
        )}
      </div>
      <p id="debugger-keys" class="keys">
        <kbd>←</kbd> <kbd>→</kbd> step; with <kbd>Shift</kbd>, over. To go to a line, click it, or use{" "}
        <kbd>↑</kbd> <kbd>↓</kbd> <kbd>Enter</kbd>.
      </p>
    </div>
  );
}

/** Scrolls the variables, and not the page, until the result or the first change is in view. */
function revealChange(variables: HTMLElement): void {
  const change = variables.querySelector(".result > .value, [data-changed]");
  if (!change) return;
  const [inner, outer] = [change.getBoundingClientRect(), variables.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom)
    variables.scrollBy(0, inner.top - outer.top - outer.height / 3);
}
