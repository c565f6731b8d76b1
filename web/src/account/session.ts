/**
 * The page's one model of what the server knows about its user, and of whether that is up to date.
 *
 * Each answer of `/me` is stored in the browser, where other tabs and later visits find it. It says what has
 * changed; the submissions and drafts themselves are fetched by the modules beside this one.
 */

import { pause } from "../network/retry.ts";
import type { Me } from "../network/schema.ts";
import { site } from "../pages/data.ts";
import { Observable, useObservable } from "../shell/observable.ts";
import { localKey } from "../storage/database.ts";
import { readLocal, watchLocal, writeLocal } from "../storage/local.ts";
import { api, Refused, type Request, retryDelayMs } from "./api.ts";

export interface Session {
  /** The key under which the browser files this user's work. */
  user: string;
  /** The server's last answer, to any tab and on any visit. */
  me: Me | null;
  /** `connecting` lasts only for the first moments of a page. A static site has `none`. */
  connection: "none" | "connecting" | "connected" | "unreachable" | "signed-out";
}

interface Remembered {
  me: Me;
  /** By how many milliseconds the server's clock is ahead of this device's. */
  skew: number;
}

/** The key of anyone who is not signed in. */
export const LOCAL = "local";
/** After this long without an answer, the page says that what it shows may be out of date. */
const PATIENCE_MS = 2500;
const REFRESH_MS = 30_000;
const REFRESH_WHILE_GRADING_MS = 5000;
const PAST_DEADLINE_MS = 300;

/** Null for a moment, until it is known whose work to open. */
export const session = new Observable<Session | null>(null);

export function useSession(): Session | null {
  return useObservable(session);
}

/** Whether there is a server, and nothing is known of what it holds for this user. */
export function isUnknown({ me, connection }: Session): boolean {
  return me === null && connection !== "none";
}

const memoryKey = (user: string) => localKey(user, "me");
const remembered = (user: string) => readLocal<Remembered>(memoryKey(user));

/** A time of this device's, by the server's clock. */
export function serverTime(time = Date.now()): number {
  return time + (remembered(session.value?.user ?? LOCAL)?.skew ?? 0);
}

/** The server read its clock between the request and the reply. The estimate moves only if that rules it out. */
function skewOf({ key, now }: Me, asked: number): number {
  const [least, most] = [Date.parse(now) - Date.now(), Date.parse(now) - asked];
  return Math.min(most, Math.max(least, remembered(key)?.skew ?? 0));
}

/** The server keeps this cookie for as long as someone is signed in. It grants nothing. */
function signedInKey(): string | undefined {
  return document.cookie.match(/(?:^|; )replay_lab_user=([^;]+)/)?.[1];
}

const openedBy = signedInKey();
let unwatch = () => {};

function publish(connection: Session["connection"], user = session.value?.user ?? openedBy ?? LOCAL): void {
  if (user !== session.value?.user) {
    unwatch();
    unwatch = watchLocal(memoryKey(user), onOtherTabsAnswer);
  }
  const me = connection === "signed-out" ? null : (remembered(user)?.me ?? null);
  session.set({ user, me, connection });
}

function onOtherTabsAnswer(): void {
  const { user, me } = session.value as Session;
  const theirs = remembered(user)?.me;
  if (theirs?.now !== me?.now) publish(theirs ? "connected" : "signed-out");
}

/** A request on this user's behalf. The server refuses it if someone else has signed in since. */
export async function apiAs<Answer>(user: string, path: string, request: Request = {}): Promise<Answer> {
  try {
    const answer = await api<Answer>(path, {
      ...request,
      headers: { "Replay-Lab-User": user, ...request.headers },
    });
    if (session.value?.connection === "signed-out") refresh();
    return answer;
  } catch (error) {
    const doubt = error instanceof Refused ? error.status === 401 : !request.signal?.aborted;
    if (doubt && !asking && session.value?.connection === "connected") refresh();
    throw error;
  }
}

/** As `apiAs`, but tried again until the server answers or refuses, or `signal` is aborted. */
export async function apiWithRetry<Answer>(user: string, path: string, request: Request): Promise<Answer> {
  for (let failures = 0; ; ) {
    request.signal?.throwIfAborted();
    try {
      return await apiAs<Answer>(user, path, { ...request, failures });
    } catch (error) {
      if (error instanceof Refused) throw error;
      await pause(retryDelayMs(error, ++failures), request.signal);
    }
  }
}

let polling = new AbortController();
let asking = false;

/** Asks the server now, in place of any request that is under way, and from then on at intervals. */
export async function refresh(): Promise<void> {
  if (!site.backend) return;
  polling.abort();
  polling = new AbortController();
  const { signal } = polling;
  for (let failures = 0; !signal.aborted && !reloadIfUserChanged(); ) {
    const error = await ask(signal, failures);
    failures = error ? failures + 1 : 0;
    await pause(error ? retryDelayMs(error, failures) : refreshDelayMs(), signal);
    // It is asked again when it is shown.
    if (document.hidden && !error) return;
  }
}

function refreshDelayMs(): number {
  const me = session.value?.me;
  const isGrading = Object.values(me?.activity ?? {}).some(
    ({ submission }) => submission?.graded_at === null,
  );
  // What a submission would earn changes at each of these times.
  const changes = (me?.assignments ?? [])
    .flatMap(({ opens, due, closes }) => [opens, due, closes])
    .map((time) => (time ? Date.parse(time) - serverTime() + PAST_DEADLINE_MS : 0));
  return Math.min(isGrading ? REFRESH_WHILE_GRADING_MS : REFRESH_MS, ...changes.filter((ms) => ms > 0));
}

/** Resolves to the error, if there was no answer. */
async function ask(signal: AbortSignal, failures: number): Promise<unknown> {
  const doubt = () => signal.aborted || session.value?.connection === "signed-out" || publish("unreachable");
  const slow = setTimeout(doubt, PATIENCE_MS);
  asking = true;
  try {
    const asked = Date.now();
    const me = await api<Me>("me", { signal, failures });
    if (reloadIfUserChanged()) return;
    writeLocal(memoryKey(me.key), { me, skew: skewOf(me, asked) } satisfies Remembered);
    publish("connected", me.key);
  } catch (error) {
    if (!(error instanceof Refused && error.status === 401)) {
      doubt();
      return error;
    }
    publish("signed-out");
    writeLocal(memoryKey((session.value as Session).user), null);
  } finally {
    clearTimeout(slow);
    asking &&= signal.aborted;
  }
}

/** A tab left open, or brought back with the Back button, must not show the last person's work. */
function reloadIfUserChanged(): boolean {
  if (signedInKey() === openedBy) return false;
  document.body.hidden = true;
  location.reload();
  return true;
}

export function startSession(): void {
  if (!site.backend) {
    session.set({ user: LOCAL, me: null, connection: "none" });
    return;
  }
  if (remembered(openedBy ?? LOCAL)) publish("connecting");
  refresh();
  const onReturn = () => reloadIfUserChanged() || document.hidden || refresh();
  for (const event of ["focus", "visibilitychange", "online", "offline"]) addEventListener(event, onReturn);
  window.addEventListener("pageshow", (event) => event.persisted && onReturn());
}
