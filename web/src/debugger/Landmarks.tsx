/** What to know of a recording as a whole, and the steps that are worth going straight to. */

import type { ComponentChildren } from "preact";
import { Sentence } from "../results/Failure.tsx";
import type { Finding, Recording } from "./recording.ts";
import type { Rerecord } from "./useRecording.ts";
import { count, findingText, whyCut } from "./wording.ts";

interface LandmarksProps {
  recording: Recording;
  onGo: (step: number) => void;
  onRecord: Rerecord;
}

function Link({ onClick, children }: { onClick: () => void; children: ComponentChildren }) {
  return (
    <button type="button" class="link" onClick={onClick}>
      {children}
    </button>
  );
}

export function Landmarks({ recording, onGo, onRecord }: LandmarksProps) {
  const { ending, subject, skipped } = recording;
  const { call, uncaught, test } = ending;
  const isFailing = subject.title !== null && (!("test" in subject.example) || test?.exact);
  const cut = whyCut(recording);
  const show = ({ step, call, what }: Finding) =>
    step === null
      ? onRecord(call, ({ ending }) => ending.non_finite.find((found) => found.what === what)?.step ?? 0)
      : onGo(step);
  return (
    <div class="landmarks">
      {ending.non_finite.map((finding) => (
        <p key={finding.what} class="warning">
          <Sentence text={findingText(finding)} />{" "}
          <Link onClick={() => show(finding)}>Go to the {finding.what}</Link>
        </p>
      ))}
      {cut && <p class="warning">{cut}</p>}
      {test?.failure === null && (
        <p class="warning">
          The test passed this time. Your code has changed, or the failure needs the earlier tests, or it is
          about speed, which a recording cannot judge.
        </p>
      )}
      {skipped > 0 && (
        <p>
          {skipped === 1 ? "One earlier call has" : `${count(skipped)} earlier calls have`} too many steps to
          show as well. <Link onClick={() => onRecord(0, () => 0)}>Show the start</Link>
        </p>
      )}
      <div class="row">
        {call && (call[1] !== null || subject.title !== null) && (
          <Link onClick={() => (call[1] === null ? onRecord() : onGo(call[1]))}>
            Go to the {isFailing ? "failing" : "last"} call
          </Link>
        )}
        {uncaught !== null && <Link onClick={() => onGo(uncaught)}>Go to the exception</Link>}
      </div>
    </div>
  );
}
