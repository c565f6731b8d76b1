import { assignmentOf, counted, deadlineText, hasPassedBy } from "../account/assignments.ts";
import { isUnknown, type Session } from "../account/session.ts";
import type { Me } from "../network/schema.ts";
import { formatPoints } from "../results/run.ts";
import { ExamClock } from "../shell/ExamClock.tsx";
import { Icon } from "../shell/Icon.tsx";

/** What to know before handing in. */
export function Terms({ session, slug }: { session: Session | null; slug: string }) {
  const me = session?.me;
  const terms = me?.terms[slug];
  const examEnd = assignmentOf(me, slug)?.started && !hasPassedBy(terms?.closes) && terms?.closes;
  const parts = [];
  if (me?.grading.available === false) parts.push(`This server cannot grade. ${me.grading.reason ?? ""}`);
  if (terms && hasPassedBy(terms.closes)) {
    parts.push(`${deadlineText(terms)}: further work is practice`);
  } else if (terms) {
    const left = terms.attempts_left;
    parts.push(!examEnd && deadlineText(terms), left !== null && `${counted(left, "attempt")} left`);
    if (left !== 0 && terms.worth) parts.push(earnings(terms));
  }
  if (session && isUnknown(session)) parts.push("Deadline and attempts not known");
  else if (session?.connection === "unreachable" && parts.length > 0) parts.push("as last known");
  if (parts.length === 0) return null;
  return (
    <p class="terms">
      <Icon name="clock" />
      {examEnd && <ExamClock end={examEnd} />}
      {parts.filter(Boolean).join(" · ")}
    </p>
  );
}

function earnings({ earns_now, worth, bonus, penalty_now, late_days_now }: Me["terms"][string]): string {
  const share = penalty_now
    ? `${formatPoints(earns_now)} of ${formatPoints(worth)}`
    : formatPoints(earns_now);
  const days = late_days_now ? `, using ${counted(late_days_now, "late day")}` : "";
  return `A pass now earns ${share} ${bonus ? "bonus " : ""}${worth === 1 ? "point" : "points"}${days}`;
}
