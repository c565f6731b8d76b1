/** The parts of the file that loading skipped. */

import type { Report } from "../runtime";
import { Icon } from "../shell/Icon.tsx";
import { Sentence } from "./Failure.tsx";

/** More than this would push the tests out of view. */
const SHOWN_AT_FIRST = 3;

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
  const rest = items.slice(SHOWN_AT_FIRST);
  return (
    <section class="callout notices" aria-label="Notices">
      <Icon name="warning" />
      <div>
        <strong>Parts of your file were left out</strong>
        <ul>{items.slice(0, SHOWN_AT_FIRST)}</ul>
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
