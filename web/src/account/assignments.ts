/** The user's assignments, from the server's last answer. One that an older page stored has none. */

import type { Assignment, Me } from "../network/schema.ts";
import { formatTime } from "../shell/time.ts";
import { serverTime } from "./session.ts";

export type { Assignment };

export const STATE_LABELS: Record<Assignment["state"], string> = {
  draft: "Draft",
  upcoming: "Not open yet",
  ready: "Ready to start",
  open: "Open",
  late: "Late",
  closed: "Closed",
};

export function assignmentsOf(me: Me | null | undefined): Assignment[] {
  return me?.assignments ?? [];
}

export function assignmentOf(me: Me | null | undefined, slug: string): Assignment | undefined {
  return assignmentsOf(me).find(({ problems }) => problems.includes(slug));
}

export function hasPassedBy(time: string | null | undefined): boolean {
  return Boolean(time) && Date.parse(time as string) < serverTime();
}

interface Dates {
  due?: string | null;
  closes?: string | null;
}

/** By the clock, so that it is right offline too. */
export function deadlineText({ due, closes }: Dates): string | null {
  if (closes && hasPassedBy(closes)) return `Closed ${formatTime(closes)}`;
  return due ? `${hasPassedBy(due) ? "Late: was due" : "Due"} ${formatTime(due)}` : null;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
