/**
 * A draft is written twice on every change. localStorage takes it at once, even as the page closes, and
 * tells other tabs; but it reaches the disk late. IndexedDB reaches the disk at once, and so outlasts a
 * crash of the whole browser. The newer copy wins.
 */

import { type Draft, database, localKey } from "./database.ts";
import { readLocal, watchLocal, writeLocal } from "./local.ts";

const draftKey = (user: string, name: string) => localKey(user, `draft:${name}`);

export async function readDraft(user: string, name: string): Promise<Draft | null> {
  const durable = await database
    .transact(["drafts"], "readonly", ({ store }) => store.get([user, name]))
    .catch(() => undefined);
  const quick = readLocal<Draft>(draftKey(user, name));
  return durable && (!quick || durable.at > quick.at) ? durable : quick;
}

/** The problems of which this browser holds a draft. */
export async function draftedProblems(user: string): Promise<string[]> {
  const keys = await database
    .transact(["drafts"], "readonly", ({ store }) => store.getAllKeys())
    .catch(() => []);
  return keys.flatMap(([owner, name]) => (owner === user && !name.includes("/") ? [name] : []));
}

/** One writer's hold on a draft: an editor's, or that of the code which brings it from the server. */
export class DraftFile {
  private readonly key: string;

  private constructor(
    private readonly user: string,
    private readonly name: string,
    /** The latest version that this writer has written or seen. */
    private known: Draft | null,
  ) {
    this.key = draftKey(user, name);
  }

  static async open(user: string, name: string): Promise<DraftFile> {
    return new DraftFile(user, name, await readDraft(user, name));
  }

  /** The newest version, whoever wrote it. */
  get draft(): Draft | null {
    return this.unseen() ?? this.known;
  }

  /** Resolves to whether it was stored. Another writer's work that this overwrites goes to `onDisplaced`. */
  async save(code: string, onDisplaced?: (code: string) => void): Promise<boolean> {
    const unseen = this.unseen();
    if (unseen && unseen.code !== code) onDisplaced?.(unseen.code);
    // The time only ever rises, even if the clock is put back.
    const draft = { code, at: Math.max(Date.now(), (this.draft?.at ?? 0) + 1) };
    this.known = draft;
    const stored = writeLocal(this.key, draft);
    try {
      await database.transact(["drafts"], "readwrite", ({ store }) =>
        store.put(draft, [this.user, this.name]),
      );
      return true;
    } catch {
      return stored;
    }
  }

  /** Reports what other writers write, until the function that it returns is called. */
  follow(onChange: (code: string) => void): () => void {
    const check = () => {
      const unseen = this.unseen();
      if (!unseen) return;
      this.known = unseen;
      onChange(unseen.code);
    };
    check();
    return watchLocal(this.key, check);
  }

  private unseen(): Draft | null {
    const stored = readLocal<Draft>(this.key);
    return stored && stored.at > (this.known?.at ?? 0) ? stored : null;
  }
}
