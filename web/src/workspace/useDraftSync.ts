/** Keeps the open problem's draft in step with the server's, for as long as the page is open. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Refused, retryDelayMs } from "../account/api.ts";
import {
  isUnsent,
  pull,
  push,
  readSync,
  type SyncState,
  syncKey,
  syncsDrafts,
  updateSync,
} from "../account/draftSync.ts";
import { LOCAL, type Session, session } from "../account/session.ts";
import { atMost, pause } from "../network/retry.ts";
import { DraftFile } from "../storage/drafts.ts";
import { useLocal } from "../storage/local.ts";

/** The editor waits this long for the server's draft, so that it seldom changes under the student. */
const OPENING_MS = 1000;
/** A save waits for a pause in the typing, but not for ever. */
const IDLE_MS = 700;
const LONGEST_DELAY_MS = 5000;

export interface DraftSync {
  /** Whether the editor may open. */
  ready: boolean;
  /** Whether there is work that belongs on the server and is not there. */
  unsent: boolean;
  /** Whether the server has a draft, and this browser has none yet. */
  awaited: boolean;
}

/** `onOtherDevice` is called when the draft has met another device's, with the code that it lost if any. */
export function useDraftSync(
  now: Session | null,
  slug: string,
  onOtherDevice: (replaced: string | null) => void,
): DraftSync {
  const user = now && now.user !== LOCAL ? now.user : null;
  const [opened, setOpened] = useState<{ user: string; file: DraftFile } | null>(null);
  const state = useLocal<SyncState>(user && syncKey(user, slug));
  const tell = useRef(onOtherDevice);
  tell.current = onOtherDevice;

  useLayoutEffect(() => {
    if (user === null) return;
    const aborter = new AbortController();
    DraftFile.open(user, slug).then(async (file) => {
      const syncer = new Syncer(user, slug, file, aborter.signal, (code) => tell.current(code));
      await atMost(now?.connection === "unreachable" ? 0 : OPENING_MS, syncer.start());
      setOpened({ user, file });
    });
    return () => aborter.abort();
  }, [user, slug]);

  useEffect(() => {
    if (user === null || !state?.conflict) return;
    updateSync(user, slug, { conflict: false });
    tell.current(null);
  }, [user, slug, state?.conflict]);

  if (user === null) return { ready: now !== null, unsent: false, awaited: false };
  const ready = opened?.user === user;
  const awaited = ready && !opened.file.draft && Boolean(now?.me?.activity[slug]?.draft?.started);
  return { ready, unsent: ready && isUnsent(user, slug, opened.file.draft), awaited };
}

/** Makes one exchange with the server at a time, and repeats it until it succeeds. */
class Syncer {
  private timer: ReturnType<typeof setTimeout> | undefined;
  private waitingSince: number | null = null;
  private running = false;
  private pullWanted = true;

  constructor(
    private readonly user: string,
    private readonly slug: string,
    private readonly file: DraftFile,
    private readonly signal: AbortSignal,
    private readonly onReplaced: (code: string) => void,
  ) {}

  /** Resolves when the two drafts first agree. */
  start(): Promise<void> {
    const { user, slug, file, signal } = this;
    const first = this.run();
    const stops = [file.follow(() => this.schedule()), session.subscribe((now) => this.hear(now))];
    signal.addEventListener("abort", () => {
      for (const stop of stops) stop();
    });
    const flush = () => push(user, slug, file.draft, {}).catch(() => {});
    addEventListener("pagehide", flush, { signal });
    addEventListener("visibilitychange", () => document.hidden && flush(), { signal });
    return first;
  }

  private hear(now: Session | null): void {
    if (now?.connection !== "connected" || !syncsDrafts(now)) return;
    const { user, slug } = this;
    const announced = now.me?.activity[slug]?.draft?.revision;
    this.pullWanted ||= announced !== readSync(user, slug).replaces[0];
    this.run();
  }

  private schedule(): void {
    this.waitingSince ??= performance.now();
    clearTimeout(this.timer);
    const left = this.waitingSince + LONGEST_DELAY_MS - performance.now();
    this.timer = setTimeout(() => this.run(), Math.min(IDLE_MS, left));
  }

  private async run(): Promise<void> {
    this.waitingSince = null;
    if (this.running) return;
    this.running = true;
    for (let failures = 0; !this.signal.aborted; ) {
      try {
        await this.exchange(failures);
        if (isUnsent(this.user, this.slug, this.file.draft) || this.pullWanted) this.schedule();
        break;
      } catch (error) {
        // The next edit, or the next word from the server, tries again.
        if (error instanceof Refused) break;
        await pause(retryDelayMs(error, ++failures), this.signal);
      }
    }
    this.running = false;
  }

  private async exchange(failures: number): Promise<void> {
    const { user, slug, file, signal } = this;
    const agrees = await push(user, slug, file.draft, { failures });
    this.pullWanted ||= !agrees;
    if (!this.pullWanted) return;
    this.pullWanted = !(await pull(user, slug, file, { failures, signal }, this.onReplaced));
  }
}
