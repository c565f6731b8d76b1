/** Where "Run tests" runs a problem's tests, and why it sometimes cannot. */

import { type ProblemPage, site } from "../pages/data.ts";
import type { TestInfo } from "../runtime";

/** Null if Python in the browser can run the problem. */
export function browserLacks({ server_only }: ProblemPage): string | null {
  const names = new Intl.ListFormat("en").format(server_only);
  return names ? `It needs ${names}, which Python in the browser does not have.` : null;
}

/** Why no test can run as practice; null if they can. `tests` is undefined until they have been downloaded. */
export function whyNoPractice(problem: ProblemPage, tests: TestInfo[] | undefined): string | null {
  const lack = browserLacks(problem);
  if (lack && !site.backend)
    return `This site cannot run this problem. ${lack} Download the exercise to work on your own computer.`;
  if (tests?.length !== 0) return null;
  return site.backend
    ? "This problem has only secret tests. They run on the server when you press Submit."
    : "This site cannot run this problem’s tests: they are all secret, and only a server has them.";
}
