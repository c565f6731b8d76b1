/** Two panes and a divider that the pointer or the arrow keys move. A narrow screen stacks them. */

import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { useStored } from "../storage/local.ts";

interface SplitProps {
  direction: "columns" | "rows";
  label: string;
  /** The first pane's share, in percent. */
  initial: number;
  children: [ComponentChildren, ComponentChildren];
}

const [LEAST, MOST, STEP] = [20, 80, 3];

export function Split({ direction, label, initial, children: [first, second] }: SplitProps) {
  const box = useRef<HTMLDivElement>(null);
  const [share, setShare] = useStored(`replay-lab:1:split:${direction}`, initial);
  const resize = (percent: number) => setShare(Math.min(MOST, Math.max(LEAST, percent)));
  const columns = direction === "columns";

  const onPointerDown = (event: PointerEvent) => {
    event.preventDefault();
    (event.target as Element).setPointerCapture(event.pointerId);
  };
  const onPointerMove = (event: PointerEvent) => {
    if (!box.current || !(event.target as Element).hasPointerCapture(event.pointerId)) return;
    const { left, top, width, height } = box.current.getBoundingClientRect();
    resize(100 * (columns ? (event.clientX - left) / width : (event.clientY - top) / height));
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const [less, more] = columns ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
    const target = { [less]: share - STEP, [more]: share + STEP, Home: LEAST, End: MOST }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    resize(target);
  };

  return (
    <div
      class={`split ${direction}`}
      data-moved={share !== initial || undefined}
      ref={box}
      style={{ "--first": `${share}fr`, "--second": `${100 - share}fr` }}
    >
      {first}
      <hr
        tabIndex={0}
        aria-label={label}
        aria-orientation={columns ? "vertical" : "horizontal"}
        aria-valuemin={LEAST}
        aria-valuemax={MOST}
        aria-valuenow={Math.round(share)}
        onPointerDown={onPointerDown}
        onPointerMove={onPointerMove}
        onKeyDown={onKeyDown}
        onDblClick={() => resize(initial)}
      />
      {second}
    </div>
  );
}
