/**
 * Work that the student has pressed Submit for, and that the server has not confirmed.
 *
 * It is stored in the browser, one entry for each problem, and any open page of the site keeps sending it.
 * Every try carries the entry's Idempotency-Key, so repeats and other tabs use no further attempt.
 */

import { pause } from "../network/retry.ts";
import type { ProblemSummary } from "../pages/data.ts";
import { Observable, useObservable } from "../shell/observable.ts";
import { localKey } from "../storage/database.ts";
import { readLocal, useLocal, watchLocal, writeLocal } from "../storage/local.ts";
import { Refused, retryDelayMs } from "./api.ts";
import { apiAs, LOCAL, refresh, serverTime, session } from "./session.ts";
import { type Outcome, readLatest, storeLatest } from "./submissions.ts";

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
  /** Why it was refused, and whether the student has been shown that. */
  refusal?: string;
  seen?: boolean;
}

type Outbox = Record<string, Unconfirmed>;

/** Most submissions are graded within this, and so need one request. */
const WAIT_SECONDS = 2;
const SIGNED_OUT = "You are signed out.";

/** By idempotency key, why this tab's last try failed. */
const setbacks = new Observable<Record<string, string>>({});
/** By idempotency key, what this tab is sending. Aborting ends the pause before the next try. */
const sending = new Map<string, AbortController>();

const outboxKey = (user: string) => localKey(user, "outbox");
const read = (user: string) => readLocal<Outbox>(outboxKey(user)) ?? {};

function write(user: string, slug: string, entry: Unconfirmed | null): void {
  const { [slug]: _, ...others } = read(user);
  writeLocal(outboxKey(user), entry ? { ...others, [slug]: entry } : others);
}

/** Changes an entry, or with null removes it, unless a later one has taken its place. */
export function amend(user: string, slug: string, key: string, change: Partial<Unconfirmed> | null): void {
  const entry = read(user)[slug];
  if (entry?.key === key) write(user, slug, change && { ...entry, ...change });
}

/** The entries by problem, each with the cause of its last failed try. */
export function useOutbox(user: string | null): Record<string, Unconfirmed & { trouble?: string }> {
  const causes = useObservable(setbacks);
  const entries = Object.entries(useLocal<Outbox>(user && outboxKey(user)) ?? {});
  return Object.fromEntries(entries.map(([slug, entry]) => [slug, { ...entry, trouble: causes[entry.key] }]));
}

/** The same code keeps its key, since an earlier try may have arrived. Other code replaces the entry. */
export function handIn(user: string, { slug, title }: ProblemSummary, code: string): void {
  const old = read(user)[slug];
  const same = old?.code === code ? old : undefined;
  if (same?.stage === "sending") {
    sending.get(same.key)?.abort();
    return;
  }
  const { key, after } = same ?? { key: newKey(), after: readLatest(user, slug)?.id ?? null };
  write(user, slug, { key, after, title, code, at: Date.now(), stage: "sending" });
}

/** `crypto.randomUUID` is missing on plain HTTP. */
function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

async function deliver(user: string, slug: string, { key, code }: Unconfirmed): Promise<void> {
  const request = { body: { problem: slug, code }, headers: { "Idempotency-Key": key }, wait: WAIT_SECONDS };
  const wanted = () => read(user)[slug]?.key === key && read(user)[slug]?.stage === "sending";
  for (let failures = 0; wanted(); ) {
    const hurry = new AbortController();
    sending.set(key, hurry);
    // The server's own time of receipt replaces this when the submission is next fetched.
    const received = new Date(serverTime()).toISOString();
    try {
      // Stop does not abort a request: that would only leave it in doubt whether the work arrived.
      const outcome = await apiAs<Outcome>(user, "submissions", { method: "POST", ...request, failures });
      const known = readLatest(user, slug);
      storeLatest(
        user,
        slug,
        known?.id === outcome.id && known.report ? known : { ...outcome, code, received },
      );
      amend(user, slug, key, null);
      refresh();
    } catch (error) {
      const signedOut = error instanceof Refused && error.status === 401;
      const cause = signedOut ? SIGNED_OUT : (error as Error).message;
      // Someone who has never signed in here will have another key when they do.
      if (error instanceof Refused && (!signedOut || user === LOCAL)) {
        amend(user, slug, key, { stage: "refused", refusal: cause });
        refresh();
      } else {
        setbacks.set({ ...setbacks.value, [key]: cause });
        await pause(retryDelayMs(error, ++failures), hurry.signal);
      }
    }
  }
  sending.delete(key);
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
