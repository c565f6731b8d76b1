/** What grader/site/pages.py puts into each page. Fields of type `Html` are rendered Markdown. */

import type { ProblemSummary as ListedProblem } from "../network/schema.ts";

export type Html = string;

export interface Site {
  course: string;
  /** The site's root, relative to the page. */
  root: string;
  backend: boolean;
  reload: boolean;
  runtime: string;
  /** The size of the largest submission. */
  max_code_kib: number;
}

export interface ProblemSummary extends ListedProblem {
  starter: string;
  /** Changes with the tests. */
  version: string;
}

export interface Track {
  title: string;
  summary: string;
  problems: ProblemSummary[];
}

export interface LabSummary {
  name: string;
  title: string;
  summary: string;
  problems: string[];
}

export interface ListPage {
  summary: string;
  tracks: Track[];
  labs: LabSummary[];
  licences: string;
  errors: string[];
}

export interface ProvidedFile {
  name: string;
  size: number;
  binary: boolean;
  /** The path of the zip file that holds it. */
  archive: string;
}

export interface ProblemPage extends ProblemSummary {
  track: string | null;
  statement: Html;
  /** Empty if it has only the usual rules. */
  rules: Html;
  /** The student's file, by the name under which the tests import it. */
  filename: string;
  provided: ProvidedFile[];
  /** The path of the zip file with the statement and the note for a downloaded exercise. */
  instructions: string;
  /** Whether the tests run the file as a program. */
  program: boolean;
  /** Whether they import it: `isolated = false`. */
  shared: boolean;
  /** Whether Python needs the problem's tests, which hold its rules, to run the file as they do. */
  has_rules: boolean;
  /** The packages that keep it from running in a browser. */
  server_only: string[];
  /** The statement's first example, for the scratch pane to start from. */
  example: string;
  hints: Html[];
  /** Whether the search for a wrong line is on offer. */
  find_line: boolean;
  /** Whether a pass can open the reference solution. */
  solution: boolean;
  previous: ProblemSummary | null;
  next: ProblemSummary | null;
}

export interface LabPage<Payload> {
  title: string;
  description: Html;
  lab: Payload;
  problems: ProblemSummary[];
}

export interface MessagePage {
  title: string;
  text: string;
  errors: string[];
}

export const pageJson = document.getElementById("page-data")?.textContent ?? "";
const data = JSON.parse(pageJson);

export const site: Site = data.site;

export function pageData<Page>(): Page {
  return data.page;
}

/** The address of a path within the site, wherever the site is hosted. */
export function siteUrl(path = ""): URL {
  return new URL(site.root + path, location.href);
}

export function problemHref(slug: string): string {
  return `${site.root}problems/${slug}/`;
}
