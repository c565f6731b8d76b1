/** The API's bodies. Do not edit: `make api-types` writes this from the OpenAPI document. */

export interface Schemas {
  Activity: Activity;
  Assignment: Assignment;
  Cell: Cell;
  CourseState: CourseState;
  Detail: Detail;
  DisplacedDraft: DisplacedDraft;
  Draft: Draft;
  Drafts: Drafts;
  Error: Error;
  Frame: Frame;
  Grading: Grading;
  Health: Health;
  LatestDraft: LatestDraft;
  LatestPass: LatestPass;
  LatestSubmission: LatestSubmission;
  Me: Me;
  NewDraft: NewDraft;
  NewSubmission: NewSubmission;
  Notice: Notice;
  PastSubmission: PastSubmission;
  PracticeRun: PracticeRun;
  ProblemDetail: ProblemDetail;
  ProblemSummary: ProblemSummary;
  Progress: Progress;
  QueueDepth: QueueDepth;
  Report: Report;
  SavedDraft: SavedDraft;
  Shown: Shown;
  Solution: Solution;
  Submission: Submission;
  Terms: Terms;
  TestResult: TestResult;
}
export interface Activity {
  submission: LatestSubmission | null;
  last_pass: LatestPass | null;
  draft: LatestDraft | null;
}
export interface LatestSubmission {
  id: string;
  /**
   * Null until it has a result. A regrade changes it.
   */
  graded_at: string | null;
  /**
   * Whether an earlier version of the problem graded it.
   */
  outdated: boolean;
}
export interface LatestPass {
  received: string;
  /**
   * Whether every pass was on an earlier version of the problem.
   */
  outdated: boolean;
}
export interface LatestDraft {
  revision: number;
  /**
   * Whether it differs from the starter.
   */
  started: boolean;
}
/**
 * As it stands for the caller.
 */
export interface Assignment {
  id: string;
  title: string;
  /**
   * `ready` is an exam that can be started.
   */
  state: "draft" | "upcoming" | "ready" | "open" | "late" | "closed";
  opens: string | null;
  due: string | null;
  closes: string | null;
  /**
   * Those that the caller may see.
   */
  problems: string[];
  exam_minutes: number | null;
  /**
   * Where the exam is started.
   */
  exam_page: string | null;
  started: string | null;
  held: boolean;
  /**
   * Null if nothing counts yet, or while results are held.
   */
  points: number | null;
  total: number;
}
/**
 * Where a notebook's code cell starts, in the text that its cells were joined into.
 */
export interface Cell {
  number: number;
  line: number;
}
export interface CourseState {
  title: string;
  /**
   * Under --reload, changes whenever a file of the course is saved.
   */
  version: string;
  errors: string[];
  warnings: string[];
  /**
   * Under --reload, whether more errors and warnings may yet be found.
   */
  checking: boolean;
}
/**
 * The parts of a failed test's message, for views that lay them out themselves.
 */
export interface Detail {
  summary: string;
  call: string | null;
  got: Shown | null;
  expected: Shown | null;
  note: string | null;
  frames: Frame[];
  script?: string | null;
  stdin?: string | null;
}
/**
 * A value as text. `marks` are the [start, end) ranges, in code points, that differ.
 */
export interface Shown {
  shape: string;
  text: string;
  marks: [number, number][];
}
/**
 * One line of the submission in a traceback.
 */
export interface Frame {
  line: number;
  function: string;
  source: string;
}
export interface DisplacedDraft {
  code: string;
  edited_at: string;
}
export interface Draft {
  code: string;
  edited_at: string;
  revision: number;
}
export interface Drafts {
  draft: Draft | null;
  displaced: DisplacedDraft[];
}
export interface Error {
  detail: string;
}
export interface Grading {
  available: boolean;
  reason: string | null;
}
export interface Health {
  status: "ok";
  course_version: string;
  queue: QueueDepth;
  /**
   * Processes that are grading.
   */
  workers: number;
  /**
   * Whether every problem has been prepared.
   */
  warm: boolean;
  problems: number;
  prepared: number;
}
export interface QueueDepth {
  /**
   * Submissions that are waiting or running.
   */
  depth: number;
  /**
   * Submissions that hit a fault of the grader, and are being retried.
   */
  faulted: number;
}
export interface Me {
  key: string;
  name: string;
  role: "student" | "assistant" | "instructor";
  classroom: boolean;
  grading: Grading;
  progress: {
    [k: string]: Progress;
  };
  terms: {
    [k: string]: Terms;
  };
  /**
   * By due time.
   */
  assignments: Assignment[];
  /**
   * Null if the caller never had any.
   */
  late_days_left: number | null;
  /**
   * The instructor who is viewing as this student, if one is.
   */
  viewed_by: string | null;
  activity: {
    [k: string]: Activity;
  };
  /**
   * The server's clock, which decides what is late.
   */
  now: string;
}
export interface Progress {
  passed: boolean;
}
export interface Terms {
  due: string | null;
  closes: string | null;
  attempts_left: number | null;
  /**
   * Its id.
   */
  assignment: string;
  worth: number;
  bonus: boolean;
  /**
   * What right code would earn, if it were received now.
   */
  earns_now: number;
  /**
   * The percentage that it would lose.
   */
  penalty_now: number;
  /**
   * How many more late days it would use.
   */
  late_days_now: number;
}
export interface NewDraft {
  /**
   * At most 256 KiB as UTF-8.
   */
  code: string;
  edited_at: string;
  /**
   * Any number that no other text of this draft has had.
   */
  revision: number;
  /**
   * Revisions that it may overwrite.
   *
   * @maxItems 100
   */
  replaces: number[];
}
export interface NewSubmission {
  problem: string;
  /**
   * Python source, at most 256 KiB as UTF-8.
   */
  code: string;
}
/**
 * A part of the file that was skipped. In a notebook, `line` counts from the top of `cell`.
 */
export interface Notice {
  line: number;
  cell: number | null;
  message: string;
}
export interface PastSubmission {
  id: string;
  state: "queued" | "running" | "graded";
  report: Report | null;
  problem: string;
  received: string;
  code: string;
}
export interface Report {
  schema: number;
  problem: string;
  problem_version: string;
  runtime: "native" | "pyodide";
  verdict: "passed" | "failed" | "invalid" | "grader_error";
  score: number | null;
  max_score: number;
  message: string | null;
  hint: string | null;
  mistake: string | null;
  line: number | null;
  column: number | null;
  notices?: Notice[];
  suspect_lines?: number[];
  cells?: Cell[];
  output: string;
  tests: TestResult[];
  /**
   * Present while results are held. The secret tests are left out, and `verdict` is that of the others.
   */
  held?: boolean;
  /**
   * An instructor's advice to those who fail in this way, if there is any.
   */
  advice?: string;
}
export interface TestResult {
  id: string;
  title: string;
  status: "passed" | "failed" | "error" | "timeout" | "memory" | "crashed" | "skipped";
  points: number;
  max_points: number;
  secret: boolean;
  message: string | null;
  detail: Detail | null;
}
export interface PracticeRun {
  /**
   * Of the hidden tests alone. Null until they have run.
   */
  report: Report | null;
}
export interface ProblemDetail {
  slug: string;
  title: string;
  difficulty: "easy" | "medium" | "hard";
  /**
   * Markdown, with TeX between dollar signs.
   */
  statement: string;
  starter: string;
  hints: string[];
  problem_version: string;
  forbid: string[];
  packages: string[];
}
export interface ProblemSummary {
  slug: string;
  title: string;
  difficulty: "easy" | "medium" | "hard";
}
export interface SavedDraft {
  draft: Draft;
  conflict: boolean;
}
export interface Solution {
  code: string;
  explanation_html: string;
}
export interface Submission {
  id: string;
  state: "queued" | "running" | "graded";
  report: Report | null;
}
