/** The plotted runs as CSV: a row for each point, with its run's settings. */

import type { ComparedRun } from "./comparison.ts";
import type { Control, LabPayload } from "./types";

type Cell = string | number | undefined;

/** Without it, Excel does not read the file as UTF-8. */
const BYTE_ORDER_MARK = "\uFEFF";
/** Where a spreadsheet would begin a formula. In some locales it splits the line at semicolons. */
const FORMULA_START = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])/g;

export function plotData(lab: LabPayload, runs: ComparedRun[]): Blob {
  const header = [
    ...["Run", "Method", lab.plot.x, `Median: ${lab.plot.y}`, "Lower quartile", "Upper quartile"],
    ...["Seeds at this point", ...lab.controls.map(({ label }) => label), "Remarks"],
  ];
  const rows = runs.flatMap((run) => {
    const about = [...lab.controls.map((control) => setting(run, control)), run.remarks.join("; ")];
    return lab.methods.flatMap(({ id, label }) => {
      const curve = run.curves[id];
      if (!curve) return [];
      const columns = [curve.x, curve.y, curve.lower, curve.upper, curve.seeds];
      return curve.x.map((_, at) => [run.number, label, ...columns.map((column) => column[at]), ...about]);
    });
  });
  const lines = [header, ...rows].map((row) => `${row.map(field).join(",")}\r\n`);
  return new Blob([BYTE_ORDER_MARK, ...lines], { type: "text/csv" });
}

function setting(run: ComparedRun, { name, kind }: Control): Cell {
  const value = run.options[name];
  return kind === "choice" || Number.isNaN(Number(value)) ? value : Number(value);
}

function field(cell: Cell): string {
  if (typeof cell === "number") return String(cell);
  return cell ? `"${String(cell).replace(FORMULA_START, "$1'").replaceAll('"', '""')}"` : "";
}
