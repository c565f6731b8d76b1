/** Saves the statement, the student's code and the provided files as one zip file. */

import { strToU8, zipSync } from "fflate";
import { useState } from "preact/hooks";
import type { ProblemPage } from "../pages/data.ts";
import { Icon } from "../shell/Icon.tsx";
import { readExercise } from "./archives.ts";
import { download } from "./files.ts";

/** `code` is null until the draft has been opened. */
export function DownloadExercise({ problem, code }: { problem: ProblemPage; code: string | null }) {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<string | null>(null);
  const save = async () => {
    if (busy || code === null) return;
    setBusy(true);
    setFailure(null);
    try {
      const files = [...(await readExercise(problem)), [problem.filename, strToU8(code)] as const];
      const inFolder = Object.fromEntries(files.map(([name, bytes]) => [`${problem.slug}/${name}`, bytes]));
      // It crosses no network, and compressing it would only hold up the page.
      const zip = zipSync(inFolder, { level: 0 }) as Uint8Array<ArrayBuffer>;
      download(`${problem.slug}.zip`, new Blob([zip], { type: "application/zip" }));
    } catch (error) {
      setFailure((error as Error).message);
    }
    setBusy(false);
  };
  return (
    <>
      <button
        type="button"
        class="button quiet take-away"
        aria-disabled={busy || code === null}
        onClick={save}
      >
        <Icon name={busy ? "spinner" : "download"} />
        Download the exercise
      </button>
      {failure && (
        <span class="notice error" role="alert">
          {failure}
        </span>
      )}
    </>
  );
}
