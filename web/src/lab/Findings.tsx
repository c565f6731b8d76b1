/** The runs' plot and figures, and the buttons that save them. */

import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "../shell/Icon.tsx";
import { download } from "../workspace/files.ts";
import { type ComparedRun, caption, MOST_RUNS } from "./comparison.ts";
import { plotData } from "./csv.ts";
import { Figures } from "./Figures.tsx";
import type { LabPayload } from "./types";

interface Props {
  lab: LabPayload;
  /** The latest first. */
  runs: ComparedRun[];
  onRemove: (number: number) => void;
}

export function Findings({ lab, runs, onRemove }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [library, setLibrary] = useState<typeof import("./Plot.tsx") | "failed" | null>(null);
  const [imageFailed, setImageFailed] = useState(false);
  const [latest] = runs;
  const wanted = latest !== undefined;
  useEffect(() => {
    if (wanted) import("./Plot.tsx").then(setLibrary, () => setLibrary("failed"));
  }, [wanted]);
  const plotting = library === "failed" ? null : library;

  async function savePlot() {
    if (!plotting || !box.current) return;
    const image = await plotting.plotImage(lab, runs, box.current).catch(console.error);
    setImageFailed(!image);
    if (image) download(`${lab.name}.png`, image);
  }

  function remove(number: number) {
    // The button goes with its run, and the keyboard must not lose its place.
    box.current?.focus({ preventScroll: true });
    onRemove(number);
  }

  return (
    <div class="lab-findings stack" ref={box} tabIndex={-1}>
      {latest && runs.some(({ curves }) => Object.keys(curves).length > 0) ? (
        <>
          <div class="lab-plot">
            {library === "failed" && (
              <p role="alert">The plot could not be downloaded. The figures are below.</p>
            )}
            {plotting && <plotting.Plot lab={lab} runs={runs} />}
          </div>
          <div class="row">
            <button type="button" class="button" disabled={!plotting} onClick={savePlot}>
              <Icon name="download" />
              Save plot
            </button>
            <button
              type="button"
              class="button"
              onClick={() => download(`${lab.name}.csv`, plotData(lab, runs))}
            >
              <Icon name="download" />
              Save data
            </button>
            {imageFailed && <span role="alert">This browser could not make the image.</span>}
          </div>
          <div class="lab-table">
            <Figures lab={lab} runs={runs} onRemove={remove} />
          </div>
          <small>
            {caption(lab, latest)} Your last {MOST_RUNS} runs are kept for comparison.
          </small>
        </>
      ) : (
        <div class="lab-plot waiting muted">The curves will appear here as the run goes on.</div>
      )}
    </div>
  );
}
