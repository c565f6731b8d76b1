/**
 * Work that the student has pressed Submit for, and that the server has not confirmed.
 *
 * It is stored in the browser, one entry for each problem, and any open page of the site keeps sending it.
 * Every try carries the entry's Idempotency-Key, so repeats and other tabs use no further attempt.
 */

import { atMost, pause } from "../network/retry.ts";
import type { NewSubmission, Submission } from "../network/schema.ts";
import type { ProblemSummary } from "../pages/data.ts";
import { LeaveGuard } from "../shell/leaveGuard.ts";
import { Observable, useObservable } from "../shell/observable.ts";
import { localKey } from "../storage/database.ts";
import { readLocal, useLocal, watchLocal, writeLocal } from "../storage/local.ts";
import { newIdempotencyKey, Refused, retryDelayMs } from "./api.ts";
import { apiAs, LOCAL, refresh, serverTime, session } from "./session.ts";
import { readLatest, renewLatest, storeLatest } from "./submissions.ts";

export interface Unconfirmed {
  key: string;
  /** The problem's. */
  title: string;
  code: string;
  /** When Submit was pressed. */
  at: number;
  /** The id of the problem's newest submission at that time. */
  after: string | null;
  stage: "sending" | "stopped" | "refused";
  refusal?: string;
  /** Whether the student has been shown that it was stopped or refused. */
  seen?: boolean;
}

type Outbox = Record<string, Unconfirmed>;

/** Most submissions are graded within this, and so need one request. */
const WAIT_SECONDS = 2;
/** Older work is sent only after a look at what has been handed in since, perhaps from another device. */
const FRESH_MS = 5 * 60_000;
/** Fresh work waits no longer than this for such a look, as a deadline may be near. */
const LOOK_MS = 2000;
const SIGNED_OUT = "You are signed out.";

/** By idempotency key, why this tab's last try failed. */
const lastErrors = new Observable<Record<string, string>>({});
/** By idempotency key, what this tab is sending. Aborting ends the pause before the next try. */
const sending = new Map<string, AbortController>();
const leaveGuard = new LeaveGuard();

const outboxKey = (user: string) => localKey(user, "outbox");
const read = (user: string) => readLocal<Outbox>(outboxKey(user)) ?? {};

function write(user: string, slug: string, entry: Unconfirmed | null): void {
  const { [slug]: _, ...others } = read(user);
  const outbox = entry ? { ...others, [slug]: entry } : others;
  const stored = writeLocal(outboxKey(user), outbox);
  const atRisk = !stored && Object.values(outbox).some(({ stage }) => stage === "sending");
  leaveGuard.set(atRisk);
}

/** Changes an entry, or with null removes it, unless a later one has taken its place. */
export function amend(user: string, slug: string, key: string, change: Partial<Unconfirmed> | null): void {
  const entry = read(user)[slug];
  if (entry?.key === key) write(user, slug, change && { ...entry, ...change });
}

/** Drops the entry if the newest submission shows that it has arrived, or that later work has. */
export function reconcile(user: string, slug: string): void {
  const [entry, latest] = [read(user)[slug], readLatest(user, slug)];
  if (!entry || !latest || latest.id === entry.after) return;
  // Work that was sent before this entry may be received just after it was made.
  const margin = entry.stage === "sending" ? FRESH_MS : 0;
  const overtaken = Date.parse(latest.received) > serverTime(entry.at) + margin;
  if (latest.code === entry.code || overtaken) write(user, slug, null);
}

/** The entries by problem, each with the cause of its last failed try. */
export function useOutbox(user: string | null): Record<string, Unconfirmed & { lastError?: string }> {
  const causes = useObservable(lastErrors);
  const entries = Object.entries(useLocal<Outbox>(user && outboxKey(user)) ?? {});
  return Object.fromEntries(
    entries.map(([slug, entry]) => [slug, { ...entry, lastError: causes[entry.key] }]),
  );
}

/** The same code keeps its key, since an earlier try may have arrived. Other code replaces the entry. */
export function handIn(user: string, { slug, title }: ProblemSummary, code: string): void {
  const old = read(user)[slug];
  const same = old?.code === code ? old : undefined;
  if (same?.stage === "sending") {
    sending.get(same.key)?.abort();
    return;
  }
  const { key, after } = same ?? { key: newIdempotencyKey(), after: readLatest(user, slug)?.id ?? null };
  write(user, slug, { key, after, title, code, at: Date.now(), stage: "sending" });
}

async function deliver(user: string, slug: string, entry: Unconfirmed): Promise<void> {
  const { key } = entry;
  const wanted = () => read(user)[slug]?.key === key && read(user)[slug]?.stage === "sending";
  for (let failures = 0; wanted(); ) {
    const hurry = new AbortController();
    sending.set(key, hurry);
    try {
      const announced = session.value?.me?.activity[slug]?.submission?.id ?? entry.after;
      if (Date.now() - entry.at > FRESH_MS) await checkLatest(user, slug, failures);
      else if (announced !== entry.after && !failures) await atMost(LOOK_MS, checkLatest(user, slug, 0));
      if (wanted()) await post(user, slug, entry, failures);
    } catch (error) {
      const signedOut = error instanceof Refused && error.status === 401;
      const cause = signedOut ? SIGNED_OUT : (error as Error).message;
      // Signing in mends it, except for someone who has never done so here: they will have another key.
      const final = error instanceof Refused && (!signedOut || user === LOCAL);
      if (final || session.value?.me?.grading.available === false) {
        amend(user, slug, key, { stage: "refused", refusal: cause });
        refresh();
      } else {
        lastErrors.set({ ...lastErrors.value, [key]: cause });
        await pause(retryDelayMs(error, ++failures), hurry.signal);
      }
    }
  }
  sending.delete(key);
}

async function checkLatest(user: string, slug: string, failures: number): Promise<void> {
  await renewLatest(user, slug, (path) => apiAs(user, path, { failures }));
  reconcile(user, slug);
}

/** Stop does not abort the request: that would only leave it in doubt whether the work arrived. */
async function post(user: string, slug: string, { key, code }: Unconfirmed, failures: number): Promise<void> {
  // The server's own time of receipt replaces this when the submission is next fetched.
  const received = new Date(serverTime()).toISOString();
  const outcome = await apiAs<Submission>(user, "submissions", {
    method: "POST",
    body: { problem: slug, code } satisfies NewSubmission,
    headers: { "Idempotency-Key": key },
    wait: WAIT_SECONDS,
    failures,
  });
  const known = readLatest(user, slug);
  if (known?.id !== outcome.id || !known.report) storeLatest(user, slug, { ...outcome, code, received });
  amend(user, slug, key, null);
  refresh();
}

/** Sends the user's entries, now and whenever any tab adds one. */
export function startOutbox(): void {
  let current: string | undefined;
  let unwatch = () => {};
  session.subscribe((now) => {
    if (!now || now.connection === "none" || now.user === current) return;
    const { user } = now;
    const send = () => {
      for (const [slug, entry] of Object.entries(read(user))) {
        if (!sending.has(entry.key)) deliver(user, slug, entry);
      }
    };
    current = user;
    unwatch();
    unwatch = watchLocal(outboxKey(user), send);
    send();
  });
}
