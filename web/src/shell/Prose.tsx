/** An author's text, with its maths typeset. */

import { useEffect, useRef } from "preact/hooks";
import type { Html } from "../pages/data.ts";
import "./prose.css";

/** While `hold` is set the maths waits, so that its fonts do not delay something more urgent. */
export function Prose({ html, hold = false }: { html: Html; hold?: boolean }) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = box.current;
    if (!element) return;
    const observer = new ResizeObserver(() => makeScrollersFocusable(element));
    observer.observe(element);
    if (element.querySelector(".math")) {
      // Until it arrives, or if it never does, the TeX is shown as it is.
      import("./maths.ts").then(({ typeset }) => hold || typeset(element)).catch(console.warn);
    }
    return () => observer.disconnect();
  }, [html, hold]);
  // The HTML is from render_markdown, which escapes all raw HTML.
  return <div class="prose" ref={box} dangerouslySetInnerHTML={{ __html: html }} />;
}

/** The keyboard can scroll only what it can reach. */
function makeScrollersFocusable(prose: HTMLElement): void {
  for (const block of prose.querySelectorAll<HTMLElement>("pre, table, div.math")) {
    if (block.scrollWidth > block.clientWidth) block.tabIndex = 0;
    else block.removeAttribute("tabindex");
  }
}
