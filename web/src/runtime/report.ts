/** The Report, as grader/judge/report.py writes it in the browser and on the server. */

import type { Report, TestResult } from "../network/schema.ts";

export type { Detail, Frame, Report, Shown, TestResult } from "../network/schema.ts";

export type Verdict = Report["verdict"];
export type Status = TestResult["status"];

/** What is known of a test before it runs. */
export type TestInfo = Pick<TestResult, "id" | "title" | "max_points" | "secret">;
