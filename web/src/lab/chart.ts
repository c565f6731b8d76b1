/** Runs as uPlot's data and options. The latest has solid lines and bands; earlier ones have dashed lines. */

import uPlot from "uplot";
import { colourProperty } from "./colours.ts";
import type { ComparedRun } from "./comparison.ts";
import type { Curve, LabPayload } from "./types";

const LINEAR = 1;
const LOGARITHMIC = 3;
const MOST_MARKED_POINTS = 15;

/** A canvas knows nothing of CSS, so colours are looked up each time that it is drawn. */
export function themeColour(element: Element, property: string): string {
  return getComputedStyle(element).getPropertyValue(property).trim();
}

/** What each series after x holds, in the order of drawing: the bands' edges, then medians from the oldest. */
function seriesOf(lab: LabPayload, runs: ComparedRun[]) {
  const series = (run: ComparedRun, parts: (keyof Curve)[]) =>
    lab.methods.flatMap(({ id }, method) =>
      parts.map((part) => ({ curve: run.curves[id], dash: run.dash, latest: run === runs[0], method, part })),
    );
  return [
    ...runs.slice(0, 1).flatMap((latest) => series(latest, ["upper", "lower"])),
    ...runs.toReversed().flatMap((run) => series(run, ["y"])),
  ];
}

export function chartData(lab: LabPayload, runs: ComparedRun[]): uPlot.AlignedData {
  const series = seriesOf(lab, runs);
  const xs = [...new Set(series.flatMap(({ curve }) => curve?.x ?? []))].sort((a, b) => a - b);
  const rows = series.map(({ curve, part }) => {
    const values = new Map(curve?.x.map((x, at) => [x, curve[part][at]]));
    return xs.map((x) => values.get(x) ?? null);
  });
  return [xs, ...rows];
}

/** They fit any data with this many runs. The colours and font are those of `element`. */
export function chartOptions(lab: LabPayload, runs: ComparedRun[], element: Element) {
  const themed = (property: string) => () => themeColour(element, property);
  const { fontFamily } = getComputedStyle(element);
  const axis = (label: string): uPlot.Axis => ({
    label,
    font: `12px ${fontFamily}`,
    labelFont: `600 13px ${fontFamily}`,
    stroke: themed("--muted"),
    grid: { stroke: themed("--border"), width: 1 },
    ticks: { show: false },
  });
  const show: uPlot.Series.Points.Show = (plot, index) =>
    Array.from(plot.data[index] ?? []).filter((y) => y !== null).length <= MOST_MARKED_POINTS;
  const contents = seriesOf(lab, runs);
  const series = contents.map(({ dash, latest, method, part }): uPlot.Series => {
    if (part !== "y") return { width: 0, spanGaps: true, points: { show: false } };
    const stroke = themed(colourProperty(method));
    return {
      stroke,
      width: latest ? 2.5 : 1.5,
      dash: dash.map((length) => length * uPlot.pxRatio),
      spanGaps: true,
      points: { show, fill: latest ? stroke : themed("--surface"), size: 6, width: 1 },
    };
  });
  const bands = contents.flatMap(({ method, part }, index): uPlot.Band[] => {
    const fill = () => `${themeColour(element, colourProperty(method))}2e`;
    return part === "upper" ? [{ series: [index + 1, index + 2], fill }] : [];
  });
  const range = lab.plot.y_range && { range: lab.plot.y_range };
  // Where x counts something, a tick between two counts gets no label.
  const filter: uPlot.Axis.Filter = (plot, ticks) =>
    plot.data[0].every(Number.isInteger) ? ticks.map((x) => (Number.isInteger(x) ? x : null)) : ticks;
  return {
    scales: { x: { time: false }, y: { distr: lab.plot.log_y ? LOGARITHMIC : LINEAR, ...range } },
    axes: [
      { ...axis(lab.plot.x), size: 28, filter },
      { ...axis(lab.plot.y), size: 60 },
    ],
    series: [{}, ...series],
    bands,
    legend: { show: false },
    cursor: { show: false },
  } satisfies Partial<uPlot.Options>;
}
