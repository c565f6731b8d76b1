/** The recorded code, read-only. Choosing a line goes to the next time that it runs. */

import { pythonLanguage } from "@codemirror/lang-python";
import { highlightCode } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { highlighter } from "../editor/highlight.tsx";
import type { Step } from "./recording.ts";
import { count } from "./wording.ts";

interface ListingProps {
  source: string;
  label: string;
  step: Step;
  /** The line that ran last in this function. */
  previous: number | undefined;
  counts: Map<number, number>;
  /** A word to put beside a line. */
  flags: Map<number, string>;
  onVisit: (line: number, by: 1 | -1) => void;
}

function colouredLines(source: string): ComponentChild[][] {
  const lines: ComponentChild[][] = [[]];
  const put = (text: string, style?: string) =>
    lines.at(-1)?.push(style ? <span class={style}>{text}</span> : text);
  const text = source.trimEnd();
  highlightCode(text, pythonLanguage.parser.parse(text), highlighter, put, () => lines.push([]));
  return lines;
}

export function Listing({ source, label, step, previous, counts, flags, onVisit }: ListingProps) {
  const lines = useMemo(() => colouredLines(source), [source]);
  const indents = useMemo(() => source.split("\n").map((line) => Math.max(0, line.search(/\S/))), [source]);
  const box = useRef<HTMLDivElement>(null);
  /** The line that the arrow keys have moved to, until the next step. */
  const [chosen, choose] = useState<{ line: number; step: Step } | null>(null);
  const active = chosen?.step === step ? chosen.line : step.line;

  useLayoutEffect(() => {
    const row = box.current?.children[active - 1];
    if (!box.current || !(row instanceof HTMLElement)) return;
    // Not `scrollIntoView`, which would move the page too.
    const { scrollTop, clientHeight } = box.current;
    const margin = Math.min(row.offsetHeight, clientHeight / 5);
    const top = row.offsetTop - scrollTop;
    if (top < margin || top + row.offsetHeight > clientHeight - margin)
      box.current.scrollTop = row.offsetTop - Math.max(0, (clientHeight - row.offsetHeight) / 3);
  }, [active, step, source]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const by = event.shiftKey ? undefined : { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (by) choose({ line: Math.min(lines.length, Math.max(1, active + by)), step });
    else if (event.key === "Enter") onVisit(active, event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  };

  return (
    <div
      class="listing"
      ref={box}
      role="listbox"
      tabIndex={0}
      aria-label={label}
      aria-describedby="debugger-keys"
      aria-activedescendant={`debugger-line-${Math.min(active, lines.length)}`}
      onKeyDown={onKeyDown}
    >
      {lines.map((pieces, index) => {
        const line = index + 1;
        const times = counts.get(line) ?? 0;
        return (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the keys.
          <div
            key={line}
            id={`debugger-line-${line}`}
            role="option"
            aria-selected={line === active}
            aria-current={line === step.line ? "step" : undefined}
            data-kind={line === step.line ? step.kind : line === previous ? "previous" : undefined}
            data-runs={times > 0 || undefined}
            onClick={(event) => onVisit(line, event.shiftKey ? -1 : 1)}
          >
            <span class="number">{line}</span>
            <code style={{ "--indent": indents[index] }}>{pieces}</code>
            {flags.has(line) && <span class="flag">{flags.get(line)}</span>}
            {times > 1 && <span class="times">×{count(times)}</span>}
          </div>
        );
      })}
    </div>
  );
}
