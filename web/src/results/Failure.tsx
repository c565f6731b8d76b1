/** Why one test failed: the call, what came back beside what was expected, and the student's frames. */

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { Code } from "../editor/highlight.tsx";
import type { Detail, Shown } from "../runtime";
import { Icon } from "../shell/Icon.tsx";

/** What reproduces a failure in the scratch pane. */
export type Reproduction = { script: string } | { stdin: string };

export interface FailureContext {
  /** Whether the problem's tests import the student's file. */
  shared: boolean;
  onLine: (line: number) => void;
  /** Null where the scratch pane cannot run. */
  onTry: ((reproduction: Reproduction) => void) | null;
  onDebug: (detail: Detail) => void;
}

/** grader/judge/feedback/render.py cuts a longer input, and marks the cut. */
const LONGEST_INPUT = 2000;

export function reproductionOf({ script, stdin }: Pick<Detail, "script" | "stdin">): Reproduction | null {
  if (typeof stdin === "string") return [...stdin].length <= LONGEST_INPUT ? { stdin } : null;
  return script ? { script } : null;
}

export function Failure({ detail, shared, onLine, onTry, onDebug }: { detail: Detail } & FailureContext) {
  const { summary, call, got, expected, frames, note, script, stdin } = detail;
  const isProgram = typeof stdin === "string";
  const isShared = shared && !isProgram;
  // unittest and pytest go on to compare two values line by line, which needs a font of fixed width.
  const [sentence = "", ...rest] = isShared ? summary.split("\n") : [summary];
  const shapesDiffer = Boolean(got && expected && got.shape !== expected.shape);
  const debug = <DebugButton onClick={() => onDebug(detail)} />;
  return (
    <div class="failure">
      <p class="summary">
        <Sentence text={sentence} />
      </p>
      {isProgram && <Input stdin={stdin} onTry={onTry} debug={debug} />}
      {isShared ? (
        <SharedTest debug={debug} call={call} note={note} rest={rest.join("\n").replace(/^\s*\n/, "")} />
      ) : (
        call && <Call call={call} script={script} onTry={onTry} debug={debug} />
      )}
      {(got || expected) && (
        <div class="comparison">
          {got && <Value side="got" shown={got} markShape={shapesDiffer} />}
          {expected && <Value side="expected" shown={expected} markShape={shapesDiffer} />}
        </div>
      )}
      {frames.map((frame) => (
        <div class="box frame" key={frame}>
          <div class="box-title">
            <button type="button" class="link" onClick={() => onLine(frame.line)}>
              Line {frame.line}
            </button>
            in <code>{frame.function}</code>
          </div>
          <Code code={frame.source.trim()} />
        </div>
      ))}
      {note && !isShared && <Note text={note} />}
      {!isProgram && !call && debug}
    </div>
  );
}

interface Debuggable {
  /** The button that opens the debugger. */
  debug: ComponentChild;
}

function Note({ text }: { text: string }) {
  return (
    <p class="note">
      <Icon name="bulb" />
      <span>
        <Sentence text={text} />
      </span>
    </p>
  );
}

/** The judge sees no call of a shared test's, so `call` holds the test's own lines, and `note` names its case. */
function SharedTest({
  call,
  note,
  rest,
  debug,
}: Pick<Detail, "call" | "note"> & { rest: string } & Debuggable) {
  return (
    <>
      {note && <Note text={note} />}
      {rest && (
        <div class="box difference">
          <pre class="code">{rest}</pre>
        </div>
      )}
      {call && (
        <div class="box call">
          <div class="box-title">
            The test
            <span class="spacer" />
            {debug}
          </div>
          <Code code={call} />
        </div>
      )}
    </>
  );
}

function Input({ stdin, onTry, debug }: { stdin: string } & Pick<FailureContext, "onTry"> & Debuggable) {
  const isWhole = reproductionOf({ stdin }) !== null;
  return (
    <div class="box input">
      <div class="box-title">
        Input
        {!isWhole && <span class="shape">its start</span>}
        <span class="spacer" />
        {isWhole && stdin && <CopyButton text={stdin} />}
        {isWhole && onTry && <TryButton onClick={() => onTry({ stdin })} />}
        {debug}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <pre class="code" tabIndex={0}>
        {stdin || <span class="muted">(nothing)</span>}
      </pre>
    </div>
  );
}

function TryButton({ onClick }: { onClick: () => void }) {
  return (
    <button type="button" class="button quiet" onClick={onClick}>
      <Icon name="terminal" />
      Try it
    </button>
  );
}

export function DebugButton({ onClick }: { onClick: () => void }) {
  return (
    <button type="button" class="button quiet" onClick={onClick}>
      <Icon name="bug" />
      Step through
    </button>
  );
}

const CALLS_SHOWN = 4;

/** A long history starts folded to its last calls, so that the values below it stay in view. */
function Call({
  call,
  script,
  onTry,
  debug,
}: { call: string } & Pick<Detail, "script"> & Pick<FailureContext, "onTry"> & Debuggable) {
  const [unfolded, setUnfolded] = useState(false);
  const lines = call.split("\n");
  const long = lines.length > CALLS_SHOWN;
  return (
    <div class="box call">
      <div class="box-title">
        Call
        {long && (
          <button type="button" class="link" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? "Hide" : "Show"} earlier calls
          </button>
        )}
        <span class="spacer" />
        {script && <CopyButton text={script} />}
        {script && onTry && <TryButton onClick={() => onTry({ script })} />}
        {debug}
      </div>
      <Code code={long && !unfolded ? ["# …", ...lines.slice(2 - CALLS_SHOWN)].join("\n") : call} />
    </div>
  );
}

function Value({ side, shown, markShape }: { side: "got" | "expected"; shown: Shown; markShape: boolean }) {
  const characters = [...shown.text];
  const pieces: ComponentChild[] = [];
  let done = 0;
  for (const [start, end] of shown.marks) {
    pieces.push(characters.slice(done, start).join(""), <mark>{characters.slice(start, end).join("")}</mark>);
    done = end;
  }
  pieces.push(characters.slice(done).join(""));
  return (
    <div class={`box ${side}`}>
      <div class="box-title">
        {side === "got" ? "Got" : "Expected"}
        <span class="shape">{markShape ? <mark>{shown.shape}</mark> : shown.shape}</span>
      </div>
      <pre class="code">{pieces}</pre>
    </div>
  );
}

/** Plain text, in which `backticks` set code apart. */
export function Sentence({ text }: { text: string }) {
  return (
    <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>
  );
}

function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState<string | null>(null);
  // A page on plain HTTP has no clipboard.
  if (!navigator.clipboard) return null;
  const copy = () => navigator.clipboard.writeText(text).then(() => setCopied(text));
  return (
    <button type="button" class="button quiet" onClick={copy} onBlur={() => setCopied(null)}>
      <Icon name={copied === text ? "check" : "copy"} />
      {copied === text ? "Copied" : "Copy"}
    </button>
  );
}
