/** The Report, as grader/judge/report.py writes it. */

export type Verdict = "passed" | "failed" | "invalid" | "grader_error";
export type Status = "passed" | "failed" | "error" | "timeout" | "memory" | "crashed" | "skipped";

/** A value as text. `marks` are the [start, end) ranges, in code points, that differ. */
export interface Shown {
  shape: string;
  text: string;
  marks: [number, number][];
}

/** One line of the submission in a traceback. */
export interface Frame {
  line: number;
  function: string;
  source: string;
}

/** The parts of a failed test's message. */
export interface Detail {
  summary: string;
  /** For reading: it may be shortened. */
  call: string | null;
  got: Shown | null;
  expected: Shown | null;
  note: string | null;
  frames: Frame[];
  /** Source that reproduces the failure. Reports that were stored before it was added lack it. */
  script?: string | null;
}

/** What is known of a test before it runs. */
export interface TestInfo {
  id: string;
  title: string;
  max_points: number;
  secret: boolean;
}

export interface TestResult extends TestInfo {
  status: Status;
  points: number;
  message: string | null;
  detail: Detail | null;
}

export interface Report {
  schema: number;
  problem: string;
  problem_version: string;
  runtime: "native" | "pyodide";
  verdict: Verdict;
  score: number | null;
  max_score: number;
  message: string | null;
  hint: string | null;
  mistake: string | null;
  /** Where, counting from 1, an `invalid` submission failed to load. */
  line: number | null;
  column: number | null;
  output: string;
  tests: TestResult[];
}
