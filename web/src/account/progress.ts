/** How far a user has come, from what the server and this browser know together. */

import { site } from "../pages/data.ts";
import { readDraft } from "../storage/drafts.ts";
import { readPass } from "../storage/history.ts";
import { pastSubmissions } from "./api.ts";
import type { User } from "./user.ts";

/** `practised` has passed in the browser, on a site where only the server's verdict counts. */
export type Progress = "new" | "started" | "practised" | "solved";

export const PROGRESS_LABELS: Record<Progress, string> = {
  new: "Not started",
  started: "In progress",
  practised: "Ready to hand in",
  solved: "Solved",
};

export async function progressOf(user: User, slug: string): Promise<Progress> {
  const [pass, draft] = await Promise.all([readPass(user.key, slug), readDraft(user.key, slug)]);
  const onServer = user.progress ? user.progress[slug]?.passed : pass?.onServer;
  if (site.backend ? onServer : pass) return "solved";
  if (pass) return "practised";
  return draft || user.progress?.[slug] ? "started" : "new";
}

/** The user's latest code that passed, here or on another device. */
export async function passingCode(user: User, slug: string): Promise<string | null> {
  const pass = await readPass(user.key, slug);
  if (pass || !user.progress?.[slug]?.passed) return pass?.code ?? null;
  const submissions = await pastSubmissions(slug).catch(() => []);
  return submissions.find(({ report }) => report?.verdict === "passed")?.code ?? null;
}
