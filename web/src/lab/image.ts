/** The plot as a PNG with a title and a legend. Its layout does not depend on the window's size. */

import uPlot from "uplot";
import { chartData, chartOptions, themeColour } from "./chart.ts";
import { colourProperty } from "./colours.ts";
import { type ComparedRun, caption } from "./comparison.ts";
import type { LabPayload } from "./types";

const PLOT = { width: 900, height: 480 };
const MARGIN = 24;
const LINE_HEIGHT = 22;
const SAMPLE_WIDTH = 36;
const SAMPLE_GAP = 10;

/** A line of text, which in the legend follows a sample of the curve. Colours are custom properties. */
interface TextLine {
  text: string;
  font: string;
  colour: string;
  indent?: number;
  sample?: { colour: string; dash: number[] };
}

/** In the colours and font of `element`. */
export async function plotImage(lab: LabPayload, runs: ComparedRun[], element: Element): Promise<Blob> {
  const plot = await drawPlot(lab, runs, element);
  const canvas = document.createElement("canvas");
  const context = canvas.getContext("2d");
  if (!context) throw new Error("The browser gave no canvas.");
  const { fontFamily } = getComputedStyle(element);
  const above = wrap(context, { text: lab.title, font: `600 17px ${fontFamily}`, colour: "--text" });
  const below = legend(lab, runs, `14px ${fontFamily}`).flatMap((line) => wrap(context, line));
  const plotTop = MARGIN + above.length * LINE_HEIGHT;
  const legendTop = plotTop + PLOT.height + LINE_HEIGHT / 2;

  const scale = plot.ctx.canvas.width / PLOT.width;
  canvas.width = (PLOT.width + 2 * MARGIN) * scale;
  canvas.height = (legendTop + below.length * LINE_HEIGHT + MARGIN) * scale;
  context.fillStyle = themeColour(element, "--surface");
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.scale(scale, scale);
  context.drawImage(plot.ctx.canvas, MARGIN, plotTop, PLOT.width, PLOT.height);
  plot.destroy();
  drawText(context, above, MARGIN, element);
  drawText(context, below, legendTop, element);

  const image = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, "image/png"));
  if (!image) throw new Error("The browser made no image.");
  return image;
}

function drawPlot(lab: LabPayload, runs: ComparedRun[], element: Element): Promise<uPlot> {
  return new Promise((resolve) => {
    const options = { ...chartOptions(lab, runs, element), ...PLOT, hooks: { draw: [resolve] } };
    new uPlot(options, chartData(lab, runs), document.createElement("div"));
  });
}

/** A colour for each method, a pattern for each run, and then the caption. */
function legend(lab: LabPayload, runs: ComparedRun[], font: string): TextLine[] {
  const entry = (text: string, colour: string, dash: number[]): TextLine => {
    return { text, font, colour: "--text", indent: SAMPLE_WIDTH + SAMPLE_GAP, sample: { colour, dash } };
  };
  return [
    ...lab.methods.flatMap(({ id, label }, index) =>
      runs.some((run) => run.curves[id]) ? [entry(label, colourProperty(index), [])] : [],
    ),
    ...runs.map(({ label, dash }) => entry(label, "--text", dash)),
    ...runs.slice(0, 1).map((latest) => ({ text: caption(lab, latest), font, colour: "--muted" })),
  ];
}

function wrap(context: CanvasRenderingContext2D, line: TextLine): TextLine[] {
  context.font = line.font;
  const fits = (text: string) => context.measureText(text).width <= PLOT.width - (line.indent ?? 0);
  const texts: string[] = [];
  for (const word of line.text.split(" ")) {
    const longer = `${texts.at(-1)} ${word}`;
    if (texts.length > 0 && fits(longer)) texts[texts.length - 1] = longer;
    else texts.push(word);
  }
  return texts.map((text, index) => ({ ...line, text, sample: index === 0 ? line.sample : undefined }));
}

function drawText(context: CanvasRenderingContext2D, lines: TextLine[], top: number, element: Element): void {
  context.textBaseline = "middle";
  context.lineWidth = 2;
  for (const [index, { text, font, colour, indent = 0, sample }] of lines.entries()) {
    const y = top + (index + 0.5) * LINE_HEIGHT;
    context.font = font;
    context.fillStyle = themeColour(element, colour);
    context.fillText(text, MARGIN + indent, y, PLOT.width - indent);
    if (!sample) continue;
    context.strokeStyle = themeColour(element, sample.colour);
    context.setLineDash(sample.dash);
    context.stroke(new Path2D(`M${MARGIN} ${y}h${SAMPLE_WIDTH}`));
  }
}
