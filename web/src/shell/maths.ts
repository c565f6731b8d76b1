/** KaTeX is as large as the editor, so it is loaded apart. */

import katex from "katex";
import "katex/dist/katex.min.css";

export function typeset(prose: HTMLElement): void {
  for (const element of prose.querySelectorAll<HTMLElement>(".math:not(:has(.katex))")) {
    const displayMode = element.tagName === "DIV";
    katex.render(element.textContent, element, {
      displayMode,
      throwOnError: false,
      errorColor: "var(--fail)",
    });
  }
}
