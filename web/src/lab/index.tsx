import type { Python } from "../runtime";
import type { LabPayload, Solutions } from "./types";

export type { LabPayload, Solutions };

export interface LabPanelProps {
  lab: LabPayload;
  python: Python;
  solutions: Solutions;
}

export function LabPanel({ lab, solutions }: LabPanelProps) {
  return (
    <ul>
      {lab.problems.map((slug) => (
        <li key={slug}>
          <a href={solutions[slug]?.href}>{solutions[slug]?.title}</a>
        </li>
      ))}
    </ul>
  );
}
