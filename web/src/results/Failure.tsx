/** Why one test failed: the call, what came back beside what was expected, and the student's frames. */

import type { ComponentChild } from "preact";
import { useState } from "preact/hooks";
import { Code } from "../editor/highlight.tsx";
import type { Detail, Shown } from "../runtime";
import { Icon } from "../shell/Icon.tsx";

export interface FailureActions {
  onLine: (line: number) => void;
  onTry: (script: string) => void;
}

export function Failure({ detail, onLine, onTry }: { detail: Detail } & FailureActions) {
  const { summary, call, got, expected, frames, note, script } = detail;
  const shapesDiffer = Boolean(got && expected && got.shape !== expected.shape);
  return (
    <div class="failure">
      <p class="summary">
        <Sentence text={summary} />
      </p>
      {call && <Call call={call} script={script} onTry={onTry} />}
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
      {note && (
        <p class="note">
          <Icon name="bulb" />
          <span>
            <Sentence text={note} />
          </span>
        </p>
      )}
    </div>
  );
}

const CALLS_SHOWN = 4;

/** A long history starts folded to its last calls, so that the values below it stay in view. */
function Call({
  call,
  script,
  onTry,
}: { call: string } & Pick<Detail, "script"> & Pick<FailureActions, "onTry">) {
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
        {script && (
          <>
            <CopyButton text={script} />
            <button type="button" class="button quiet" onClick={() => onTry(script)}>
              <Icon name="terminal" />
              Try it
            </button>
          </>
        )}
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
