/** Python's colours, in the editor and wherever code is only shown. */

import { pythonLanguage } from "@codemirror/lang-python";
import { highlightCode, tagHighlighter, tags } from "@lezer/highlight";
import type { ComponentChild } from "preact";
import { useMemo } from "preact/hooks";

export const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: [tags.function(tags.definition(tags.variableName)), tags.className], class: "code-name" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: "code-name" },
  { tag: tags.string, class: "code-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "code-number" },
  { tag: tags.comment, class: "code-comment" },
]);

export function Code({ code }: { code: string }) {
  const pieces = useMemo(() => {
    const found: ComponentChild[] = [];
    const put = (text: string, style?: string) =>
      found.push(style ? <span class={style}>{text}</span> : text);
    highlightCode(code, pythonLanguage.parser.parse(code), highlighter, put, () => put("\n"));
    return found;
  }, [code]);
  return <pre class="code">{pieces}</pre>;
}
