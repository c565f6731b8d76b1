/** The end of each curve, run by run. It is also the plot's legend. */

import { Icon } from "../shell/Icon.tsx";
import { colour } from "./colours.ts";
import type { ComparedRun } from "./comparison.ts";
import type { Curve, LabPayload } from "./types";

interface Props {
  lab: LabPayload;
  runs: ComparedRun[];
  onRemove: (number: number) => void;
}

export function Figures({ lab, runs, onRemove }: Props) {
  const headings = ["Method", lab.plot.x, "Median", "Quartiles", "Seeds"];
  return (
    <table class="lab-figures" aria-label={lab.plot.y}>
      <thead>
        <tr>
          {headings.map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      {runs.map((run) => (
        <tbody key={run.number}>
          <tr class="lab-run">
            <th scope="rowgroup" colSpan={headings.length - 1}>
              {run.label}
            </th>
            <td>
              {run.state !== "running" && (
                <button
                  type="button"
                  class="button quiet"
                  aria-label={`Remove run ${run.number}`}
                  title={`Remove run ${run.number}`}
                  onClick={() => onRemove(run.number)}
                >
                  <Icon name="cross" />
                </button>
              )}
            </td>
          </tr>
          {lab.methods.map(({ id, label }, index) => {
            const curve = run.curves[id];
            return (
              curve && (
                <tr key={id} data-method={id}>
                  <th scope="row">
                    <svg class="lab-sample" viewBox="0 0 28 10" aria-hidden="true">
                      <path d="M0 5h28" style={{ stroke: colour(index), strokeDasharray: run.dash.join() }} />
                    </svg>
                    {label}
                  </th>
                  <LastPoint curve={curve} />
                </tr>
              )
            );
          })}
        </tbody>
      ))}
    </table>
  );
}

function LastPoint({ curve }: { curve: Curve }) {
  return (
    <>
      <td>{last(curve.x)}</td>
      <td class="median">{last(curve.y)}</td>
      <td>{curve.seeds.at(-1) === 1 ? "–" : `${last(curve.lower)} to ${last(curve.upper)}`}</td>
      <td>{last(curve.seeds)}</td>
    </>
  );
}

function last(values: number[]): string {
  const value = values.at(-1) ?? 0;
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en", digits);
}
