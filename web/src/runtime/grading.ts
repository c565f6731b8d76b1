import type { Take } from "./driver.ts";
import type { Report, TestResult } from "./report.ts";

export async function grade(
  take: Take,
  _clock: () => number,
  payload: string,
  code: string,
  onResult: (result: TestResult) => void,
): Promise<Report> {
  const job = { module: "grader.runtimes.inworker", name: "run", argument: { code }, memoryMib: 512 };
  return (await take(payload)).run(job, onResult);
}
