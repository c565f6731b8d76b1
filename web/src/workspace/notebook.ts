/** A Jupyter notebook as text for the editor, just as grader/judge/submission/notebook.py writes it. */

interface Cell {
  cell_type: string;
  source?: string | string[];
  input?: string | string[];
}

const OPENING = /^\s*\{\s*"(cells|metadata|nbformat|nbformat_minor|worksheets)"\s*:/;

/** Whether it starts as an .ipynb file does, whatever the file is called. */
export function isNotebook(text: string): boolean {
  return OPENING.test(text);
}

/** Each code cell under a line that gives its number. Throws if it is not a notebook. */
export function notebookText(json: string): string {
  const notebook: { cells: Cell[]; worksheets?: { cells: Cell[] }[] } = JSON.parse(json);
  const cells = notebook.worksheets?.flatMap((sheet) => sheet.cells) ?? notebook.cells;
  return cells
    .map((cell) => (cell.cell_type === "code" ? [cell.source ?? cell.input ?? ""].flat().join("") : ""))
    .map((code) => code.replace(/\r\n?/g, "\n").trimEnd())
    .flatMap((code, index) => (code ? [`# %% [cell ${index + 1}]\n${code}\n`] : []))
    .join("\n");
}
