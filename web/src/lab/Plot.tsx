/** The live plot. Only this file imports uPlot, and it is downloaded when the first run starts. */

import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { colourProperty } from "./colours.ts";
import type { LabPayload, Snapshot } from "./types";

const PARTS = ["y", "upper", "lower"] as const;
const LINEAR = 1;
const LOGARITHMIC = 3;
const MOST_MARKED_POINTS = 15;

export function Plot({ lab, curves }: { lab: LabPayload; curves: Snapshot["curves"] }) {
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const plot = new uPlot(configure(lab, element), table(lab, {}), element);
    chart.current = plot;
    const resizes = new ResizeObserver(() => plot.setSize(sizeOf(element)));
    const themes = new MutationObserver(() => plot.redraw());
    resizes.observe(element);
    themes.observe(document.documentElement, { attributeFilter: ["data-theme"] });
    return () => {
      resizes.disconnect();
      themes.disconnect();
      plot.destroy();
    };
  }, [lab]);
  useEffect(() => chart.current?.setData(table(lab, curves)), [lab, curves]);

  return <div ref={box} class="lab-canvas" role="img" aria-label={`${lab.plot.y} against ${lab.plot.x}`} />;
}

/** One row of x, then each method's PARTS. */
function table(lab: LabPayload, curves: Snapshot["curves"]): uPlot.AlignedData {
  const xs = [...new Set(Object.values(curves).flatMap(({ x }) => x))].sort((a, b) => a - b);
  const rows = lab.methods.flatMap(({ id }) =>
    PARTS.map((part) => {
      const values = new Map(curves[id]?.x.map((x, at) => [x, curves[id]?.[part][at]]));
      return xs.map((x) => values.get(x) ?? null);
    }),
  );
  return [xs, ...rows];
}

function configure(lab: LabPayload, element: HTMLElement): uPlot.Options {
  // A canvas knows nothing of CSS, so colours are looked up each time that it is drawn.
  const themed = (property: string) => () => getComputedStyle(element).getPropertyValue(property).trim();
  const { fontFamily } = getComputedStyle(element);
  const axis = (label: string): uPlot.Axis => ({
    label,
    font: `12px ${fontFamily}`,
    labelFont: `600 13px ${fontFamily}`,
    stroke: themed("--muted"),
    grid: { stroke: themed("--border"), width: 1 },
    ticks: { show: false },
  });
  const series = lab.methods.flatMap((_, index): uPlot.Series[] => {
    const stroke = themed(colourProperty(index));
    const show = (plot: uPlot) => plot.data[0].length <= MOST_MARKED_POINTS;
    const edge = { width: 0, spanGaps: true, points: { show: false } };
    return [{ stroke, width: 2, spanGaps: true, points: { show, fill: stroke, size: 6 } }, edge, { ...edge }];
  });
  const bands = lab.methods.map((_, index): uPlot.Band => {
    const median = 1 + index * PARTS.length;
    return { series: [median + 1, median + 2], fill: () => `${themed(colourProperty(index))()}2e` };
  });
  const range = lab.plot.y_range && { range: lab.plot.y_range };
  // Where x counts something, a tick between two counts gets no label.
  const filter: uPlot.Axis.Filter = (plot, ticks) =>
    plot.data[0].every(Number.isInteger) ? ticks.map((x) => (Number.isInteger(x) ? x : null)) : ticks;
  return {
    ...sizeOf(element),
    scales: { x: { time: false }, y: { distr: lab.plot.log_y ? LOGARITHMIC : LINEAR, ...range } },
    axes: [
      { ...axis(lab.plot.x), size: 28, filter },
      { ...axis(lab.plot.y), size: 60 },
    ],
    series: [{}, ...series],
    bands,
    legend: { show: false },
    cursor: { show: false },
  };
}

function sizeOf(element: HTMLElement) {
  return { width: element.clientWidth, height: element.clientHeight };
}
