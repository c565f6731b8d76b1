/** The buttons and keys that move among the steps. */

import { Icon, type IconName } from "../shell/Icon.tsx";
import { out, over } from "./navigation.ts";
import type { Step } from "./recording.ts";
import { count } from "./wording.ts";

interface Move {
  label: string;
  icon: IconName;
  /** As `aria-keyshortcuts` writes it. */
  keys: string;
  hint: string;
  to: (steps: Step[], from: number) => number;
  /** Whether the label is left to the icon. */
  minor?: boolean;
}

const MOVES: Move[] = [
  { label: "First step", icon: "first", keys: "Home", hint: "Home", to: () => 0, minor: true },
  {
    label: "Back over",
    icon: "backOver",
    keys: "Shift+ArrowLeft",
    hint: "the previous line of this function: Shift+←",
    to: (steps, from) => over(steps, from, -1),
    minor: true,
  },
  { label: "Back", icon: "left", keys: "ArrowLeft", hint: "←", to: (_, from) => Math.max(0, from - 1) },
  {
    label: "Step",
    icon: "right",
    keys: "ArrowRight",
    hint: "the next line, into any call: →",
    to: (steps, from) => Math.min(steps.length - 1, from + 1),
  },
  {
    label: "Over",
    icon: "over",
    keys: "Shift+ArrowRight",
    hint: "the next line of this function: Shift+→",
    to: (steps, from) => over(steps, from, 1),
  },
  { label: "Out", icon: "out", keys: "Shift+ArrowUp", hint: "where this function returns: Shift+↑", to: out },
  {
    label: "Last step",
    icon: "last",
    keys: "End",
    hint: "End",
    to: (steps) => steps.length - 1,
    minor: true,
  },
];

/** The move that a key asks for, if any. */
export function moveFor(event: KeyboardEvent): Move["to"] | undefined {
  if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
  const pressed = `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  return MOVES.find(({ keys }) => keys === pressed)?.to;
}

interface ControlsProps {
  steps: Step[];
  at: number;
  onGo: (step: number) => void;
}

export function Controls({ steps, at, onGo }: ControlsProps) {
  const position = `${count(at + 1)} of ${count(steps.length)}`;
  return (
    <div class="controls">
      <div class="moves">
        {MOVES.map(({ label, icon, keys, hint, to, minor }) => (
          // It stays focusable at either end, so that the keyboard does not lose its place.
          <button
            key={label}
            type="button"
            class={label === "Step" ? "button primary" : "button"}
            title={`${label} (${hint})`}
            aria-keyshortcuts={keys}
            aria-disabled={to(steps, at) === at}
            onClick={() => onGo(to(steps, at))}
          >
            <Icon name={icon} />
            <span class={minor ? "visually-hidden" : undefined}>{label}</span>
          </button>
        ))}
      </div>
      <div class="position">
        <input
          type="range"
          min={0}
          max={steps.length - 1}
          value={at}
          aria-label="Position"
          aria-valuetext={`Step ${position}`}
          onInput={(event) => onGo(event.currentTarget.valueAsNumber)}
        />
        <span aria-hidden="true">{position}</span>
      </div>
    </div>
  );
}
