/** Tells whether a run was made with the code that is current, without storing that code. */

import type { LabPayload, RunRecord, Solutions } from "./types";

/** FNV-1a. `crypto.subtle` is missing on a site without HTTPS. */
function checksum(text: string): number {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return sum;
}

export function checksums(lab: LabPayload, solutions: Solutions, methods: string[]): RunRecord["checksums"] {
  const used = lab.methods.flatMap(({ id, problems }) => (methods.includes(id) ? problems : []));
  return {
    lab: checksum(JSON.stringify(Object.entries(lab.sources).sort())),
    solutions: Object.fromEntries(used.map((slug) => [slug, checksum(solutions[slug]?.code ?? "")])),
  };
}
