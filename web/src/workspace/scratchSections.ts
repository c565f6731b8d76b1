/**
 * The scratch pane's text, in sections: the student's own code, then each script that "Try it" has added.
 * Each section runs by itself on a fresh copy of the file, so none can change what another gives.
 */

export const HEADING = "# Try it (runs by itself)";

export interface Section {
  /** The number of lines before it. */
  offset: number;
  text: string;
}

export function sectionsOf(code: string): Section[] {
  const sections: Section[] = [];
  for (const [offset, line] of code.split("\n").entries()) {
    const last = sections.at(-1);
    if (last && line.trimEnd() !== HEADING) last.text += `\n${line}`;
    else sections.push({ offset, text: line });
  }
  return sections;
}

/** Whether it has anything but comments. */
export const hasCode = ({ text }: Section) => /^\s*[^\s#]/m.test(text);

/** The section that holds a line. If that has no code, the last that has. */
export function sectionAt(code: string, line: number): Section {
  const sections = sectionsOf(code);
  const holder = sections.findLast(({ offset }) => offset < line) as Section;
  return hasCode(holder) ? holder : (sections.findLast(hasCode) ?? holder);
}

/** With blank lines before it, so that a traceback gives the editor's line numbers. */
export const runnable = ({ offset, text }: Section) => "\n".repeat(offset) + text;

/**
 * The code with a script as its last section. Nothing that the student wrote is removed: only a section
 * that is still exactly this script, or the one that was added before it.
 */
export function withScript(code: string, script: string, previous: string | null): string {
  const added = [script, previous].map((text) => `${HEADING}\n${text}`);
  const kept = sectionsOf(code)
    .map(({ text }) => text)
    .filter((text) => !added.includes(text.trimEnd()))
    .join("\n");
  const gap = kept === "" || kept.endsWith("\n\n") ? "" : kept.endsWith("\n") ? "\n" : "\n\n";
  return `${kept}${gap}${HEADING}\n${script}\n`;
}
