/** The live plot. The page reaches uPlot only through this file, which is downloaded once there is a run. */

import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { chartData, chartOptions } from "./chart.ts";
import type { ComparedRun } from "./comparison.ts";
import type { LabPayload } from "./types";

export { plotImage } from "./image.ts";

export function Plot({ lab, runs }: { lab: LabPayload; runs: ComparedRun[] }) {
  const box = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const options = { ...chartOptions(lab, runs, element), ...sizeOf(element) };
    const plot = new uPlot(options, chartData(lab, runs), element);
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
  }, [lab, runs.length]);
  useEffect(() => chart.current?.setData(chartData(lab, runs)), [lab, runs]);

  return <div ref={box} class="lab-canvas" role="img" aria-label={`${lab.plot.y} against ${lab.plot.x}`} />;
}

function sizeOf(element: HTMLElement) {
  return { width: element.clientWidth, height: element.clientHeight };
}
