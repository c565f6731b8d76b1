/** A run's plot, its latest figures and its drawings. */

import { useEffect, useState } from "preact/hooks";
import { colour } from "./colours.ts";
import { Picture } from "./Picture.tsx";
import type { LabPayload, Snapshot } from "./types";
import type { Run } from "./useRun.ts";

export function Findings({ lab, run }: { lab: LabPayload; run: Run | null }) {
  const [library, setLibrary] = useState<typeof import("./Plot.tsx") | "failed" | null>(null);
  const wanted = run !== null;
  useEffect(() => {
    if (wanted) import("./Plot.tsx").then(setLibrary, () => setLibrary("failed"));
  }, [wanted]);

  const snapshot = run?.snapshot;
  if (!run || !snapshot || Object.keys(snapshot.curves).length === 0) {
    return <div class="lab-plot waiting muted">The curves will appear here as the run goes on.</div>;
  }
  return (
    <>
      <div class="lab-plot">
        {library === "failed" && <p role="alert">The plot could not be downloaded. The figures are below.</p>}
        {library && library !== "failed" && <library.Plot lab={lab} curves={snapshot.curves} />}
      </div>
      <Figures lab={lab} curves={snapshot.curves} />
      <small>
        Lines are medians over the seeds, and bands reach from quartile to quartile. This run:{" "}
        {lab.controls.map(({ name, label }) => `${label} = ${run.options[name]}`).join("; ")}.
      </small>
      {snapshot.drawings.length > 0 && (
        <div class="lab-pictures">
          {snapshot.drawings.map((drawing) => (
            <Picture key={drawing.title} drawing={drawing} />
          ))}
        </div>
      )}
    </>
  );
}

/** The end of each curve. It is also the plot's legend. */
function Figures({ lab, curves }: { lab: LabPayload; curves: Snapshot["curves"] }) {
  return (
    <table class="lab-figures" aria-label={lab.plot.y}>
      <thead>
        <tr>
          {["Method", lab.plot.x, "Median", "Quartiles", "Seeds"].map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {lab.methods.map(({ id, label }, index) => {
          const curve = curves[id];
          return (
            curve && (
              <tr key={id} data-method={id}>
                <th scope="row">
                  <span class="lab-swatch" style={{ background: colour(index) }} />
                  {label}
                </th>
                <td>{last(curve.x)}</td>
                <td class="median">{last(curve.y)}</td>
                <td>{curve.seeds.at(-1) === 1 ? "–" : `${last(curve.lower)} to ${last(curve.upper)}`}</td>
                <td>{last(curve.seeds)}</td>
              </tr>
            )
          );
        })}
      </tbody>
    </table>
  );
}

function last(values: number[]): string {
  const value = values.at(-1) ?? 0;
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en", digits);
}
