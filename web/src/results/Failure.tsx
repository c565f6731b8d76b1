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
}

export function Failure({ detail, shared, onLine, onTry }: { detail: Detail } & FailureContext) {
  const { summary, call, got, expected, frames, note, script, stdin } = detail;
  const isProgram = typeof stdin === "string";
  const isShared = shared && !isProgram;
  // unittest and pytest go on to compare two values line by line, which needs a font of fixed width.
  const [sentence = "", ...rest] = isShared ? summary.split("\n") : [summary];
  const shapesDiffer = Boolean(got && expected && got.shape !== expected.shape);
  return (
    <div class="failure">
      <p class="summary">
        <Sentence text={sentence} />
      </p>
      {isProgram && <Input stdin={stdin} onTry={onTry} />}
      {isShared ? (
        <SharedTest call={call} note={note} rest={rest.join("\n").replace(/^\s*\n/, "")} />
      ) : (
        call && <Call call={call} script={script} onTry={onTry} />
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
    </div>
  );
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
function SharedTest({ call, note, rest }: Pick<Detail, "call" | "note"> & { rest: string }) {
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
          <div class="box-title">The test</div>
          <Code code={call} />
        </div>
      )}
    </>
  );
}

/** grader/judge/feedback/render.py cuts a longer input, and marks the cut. */
const LONGEST_INPUT = 2000;

function Input({ stdin, onTry }: { stdin: string } & Pick<FailureContext, "onTry">) {
  const isWhole = [...stdin].length <= LONGEST_INPUT;
  return (
    <div class="box input">
      <div class="box-title">
        Input
        {!isWhole && <span class="shape">its start</span>}
        <span class="spacer" />
        {isWhole && stdin && <CopyButton text={stdin} />}
        {isWhole && onTry && <TryButton onClick={() => onTry({ stdin })} />}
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

const CALLS_SHOWN = 4;

/** A long history starts folded to its last calls, so that the values below it stay in view. */
function Call({
  call,
  script,
  onTry,
}: { call: string } & Pick<Detail, "script"> & Pick<FailureContext, "onTry">) {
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
