/** What grader/labs sends to the page. */

export interface Method {
  id: string;
  label: string;
  /** Every problem that this method needs. */
  problems: string[];
}

export interface Control {
  name: string;
  label: string;
  help: string;
  kind: "integer" | "number" | "choice";
  default: number | string;
  browser_default: number | string | null;
  choices: string[];
  min: number | null;
  max: number | null;
}

export interface LabPayload {
  name: string;
  title: string;
  problems: string[];
  methods: Method[];
  controls: Control[];
  plot: { x: string; y: string; log_y: boolean; y_range: [bottom: number, top: number] | null };
  script: string;
  sources: Record<string, string>;
}

/** `code` is the user's latest passing code, or null while the problem is still to be solved. */
export type Solutions = Record<string, { title: string; href: string; code: string | null }>;

/** At each x: the median and quartiles over the seeds that have got there, and how many those are. */
export type Curve = Record<"x" | "y" | "lower" | "upper" | "seeds", number[]>;

export type Shape =
  | { label: string; x: number; y: number; radius: number; filled: boolean }
  | { label: string; x: number[]; y: number[] };

export interface Drawing {
  title: string;
  caption: string;
  bounds: [left: number, bottom: number, right: number, top: number];
  shapes: Shape[];
}

/** All that a run has found so far. */
export interface Snapshot {
  progress: number;
  curves: Record<string, Curve>;
  drawings: Drawing[];
}

/** Each control's value, as typed. Python checks them. */
export type Options = Record<string, string>;

/** A run as it is plotted, compared with others and stored. */
export interface RunRecord {
  /** One more than that of the run before it. */
  number: number;
  state: "running" | "finished" | "stopped" | "failed";
  options: Options;
  /** By method. */
  curves: Record<string, Curve>;
  /** What x and y measured. */
  axes: { x: string; y: string };
  /** Checksums of the lab's code, and by slug of the solutions that the run used. */
  checksums: { lab: number; solutions: Record<string, number> };
}

export type UnnumberedRun = Omit<RunRecord, "number">;
