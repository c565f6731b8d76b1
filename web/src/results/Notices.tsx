/** The parts of the file that loading skipped. */

import type { Report } from "../runtime";
import { Icon } from "../shell/Icon.tsx";
import { Sentence } from "./Failure.tsx";

export function Notices({ report, onLine }: { report: Report; onLine: (line: number) => void }) {
  const unsaid = (report.notices ?? []).filter(({ message }) => !report.message?.includes(message));
  const items = unsaid.map(({ line, cell, message }) => {
    const start = report.cells?.find(({ number }) => number === cell)?.line ?? 1;
    return (
      <li key={`${cell} ${line} ${message}`}>
        <button type="button" class="link" onClick={() => onLine(start + line - 1)}>
          {cell === null ? `Line ${line}` : `Cell ${cell}, line ${line}`}
        </button>
        : <Sentence text={message} />
      </li>
    );
  });
  if (items.length === 0) return null;
  // More would push the first failure out of view.
  const shown = report.verdict === "failed" ? 1 : 3;
  const rest = items.slice(shown);
  return (
    <section class="callout notices" aria-label="Notices">
      <Icon name="warning" />
      <div>
        <strong>Parts of your file were left out</strong>
        <ul>{items.slice(0, shown)}</ul>
        {rest.length > 0 && (
          <details>
            <summary>{rest.length} more</summary>
            <ul>{rest}</ul>
          </details>
        )}
      </div>
    </section>
  );
}
