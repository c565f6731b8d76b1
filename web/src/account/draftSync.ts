/**
 * Keeps a signed-in user's drafts on the server too. The other end is grader/server/classroom/drafts.py.
 *
 * A draft's revision is the time at which its browser stored it. To an editor, this is one more writer of the
 * browser's draft, as another tab is.
 */

import type { Drafts, NewDraft, SavedDraft } from "../network/schema.ts";
import { type Draft, localKey } from "../storage/database.ts";
import { type DraftFile, draftedProblems, readDraft } from "../storage/drafts.ts";
import { readLocal, writeLocal } from "../storage/local.ts";
import { Refused, type Request } from "./api.ts";
import { apiAs, type Session, serverTime, session } from "./session.ts";

/** How this browser's draft stands to the server's. */
export interface SyncState {
  /** The time of the newest local draft that the server has. */
  at: number;
  /** The revision that the local draft builds on, then those sent since with no reply. */
  replaces: number[];
  /** When the server's draft was edited, as last heard. */
  edited: number;
  /** Whether a save met another device's draft, which the student has yet to be told. */
  conflict?: boolean;
}

/** The server takes 100. */
const MOST_UNCONFIRMED = 99;
/** A browser lets only 64 KiB of requests outlive a page. */
const KEEPALIVE_CHARACTERS = 15_000;

export const syncKey = (user: string, slug: string) => localKey(user, `sync:${slug}`);

export function readSync(user: string, slug: string): SyncState {
  return readLocal(syncKey(user, slug)) ?? { at: 0, replaces: [], edited: 0 };
}

export function updateSync(user: string, slug: string, change: Partial<SyncState>): void {
  writeLocal(syncKey(user, slug), { ...readSync(user, slug), ...change });
}

/** Without a roster everybody is one user, so a draft on the server would be everybody's. */
export function syncsDrafts(now: Session | null): boolean {
  return Boolean(now?.me?.classroom);
}

export function isUnsent(user: string, slug: string, draft: Draft | null): boolean {
  return draft !== null && draft.at > readSync(user, slug).at;
}

/**
 * Sends the draft, unless the server has it. Any number of these may be under way, from any tabs.
 * Resolves to false if the server turns out to hold a later draft.
 */
export async function push(user: string, slug: string, draft: Draft | null, request: Request) {
  if (!draft || !isUnsent(user, slug, draft) || session.value?.me?.viewed_by) return true;
  const { code, at } = draft;
  const replaces = readSync(user, slug).replaces.filter((revision) => revision !== at);
  const recent = replaces.filter((_, index) => index === 0 || index > replaces.length - MOST_UNCONFIRMED);
  updateSync(user, slug, { replaces: [...recent, at] });
  const saved = await apiAs<SavedDraft>(user, `drafts/${slug}`, {
    ...request,
    method: "PUT",
    body: {
      code,
      revision: at,
      replaces,
      edited_at: new Date(serverTime(at)).toISOString(),
    } satisfies NewDraft,
    keepalive: code.length < KEEPALIVE_CHARACTERS,
  });
  const state = readSync(user, slug);
  if (saved.conflict) updateSync(user, slug, { conflict: true });
  const agrees = saved.draft.code === code;
  if (state.at >= at) return agrees;
  // If another device's draft won, ours does not build on it: `pull` brings it, or the next save conflicts.
  const base = agrees ? saved.draft.revision : at;
  const sentSince = state.replaces.slice(state.replaces.indexOf(at) + 1);
  updateSync(user, slug, { at, replaces: [base, ...sentSince], edited: Date.parse(saved.draft.edited_at) });
  return agrees;
}

/** Brings in a newer draft from another device. Resolves to false if it has to be asked for again. */
export async function pull(
  user: string,
  slug: string,
  file: DraftFile,
  request: Request,
  onReplaced: (code: string) => void,
) {
  const before = readSync(user, slug);
  const { draft: theirs } = await apiAs<Drafts>(user, `drafts/${slug}`, request);
  const ours = file.draft;
  // Typed or sent meanwhile, so this answer may be out of date.
  if (isUnsent(user, slug, ours) || readSync(user, slug).at !== before.at) return false;
  const edited = theirs ? Date.parse(theirs.edited_at) : 0;
  if (ours && (!theirs || edited < before.edited)) {
    // The server has lost our last save, as it does when a backup is restored.
    updateSync(user, slug, { at: 0 });
    return true;
  }
  if (!theirs || (ours && before.replaces.includes(theirs.revision))) return true;
  const differs = theirs.code !== ours?.code;
  if (differs) file.save(theirs.code);
  updateSync(user, slug, { at: file.draft?.at, replaces: [theirs.revision], edited });
  if (differs && ours) onReplaced(ours.code);
  return true;
}

/** Sends what was typed offline, or just before a page closed, whichever page is open now. */
export function startDraftUploads(): void {
  let state: "due" | "sending" | "done" = "due";
  session.subscribe(async (now) => {
    if (now?.connection !== "connected") state = "due";
    if (now?.connection !== "connected" || state !== "due" || !syncsDrafts(now)) return;
    state = "sending";
    let failed = false;
    for (const slug of await draftedProblems(now.user)) {
      await push(now.user, slug, await readDraft(now.user, slug), {}).catch((error) => {
        failed ||= !(error instanceof Refused);
      });
    }
    state = failed ? "due" : "done";
  });
}
