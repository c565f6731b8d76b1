/** The author's hints, revealed one at a time. */

import type { Html } from "../pages/data.ts";
import { Icon } from "../shell/Icon.tsx";
import { Prose } from "../shell/Prose.tsx";
import { localKey } from "../storage/database.ts";
import { useStored } from "../storage/local.ts";

export function Hints({ hints, user, slug }: { hints: Html[]; user: string; slug: string }) {
  const [revealed, setRevealed] = useStored(localKey(user, `hints:${slug}`), 0);
  const more = revealed < hints.length;
  return (
    <div class="reading stack">
      <p class="muted">Each hint gives away a little more than the last. They cost no points.</p>
      <div class="stack" aria-live="polite">
        {hints.slice(0, revealed).map((hint, index) => (
          <div class="hint" key={hint}>
            <h2>Hint {index + 1}</h2>
            <Prose html={hint} />
          </div>
        ))}
      </div>
      <div class="row">
        <button type="button" class="button" onClick={() => setRevealed(more ? revealed + 1 : 0)}>
          <Icon name="bulb" />
          {more ? `Show hint ${revealed + 1} of ${hints.length}` : "Hide the hints"}
        </button>
      </div>
    </div>
  );
}
