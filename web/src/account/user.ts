/** Who is using the page. All that the browser stores is filed under their key. */

import { useLayoutEffect, useState } from "preact/hooks";
import { site } from "../pages/data.ts";
import { api, Refused } from "./api.ts";

export interface Terms {
  due: string | null;
  closes: string | null;
  attempts_left: number | null;
}

export interface User {
  key: string;
  name?: string;
  classroom: boolean;
  /** The server has a roster, and this visitor has not signed in. */
  guest?: boolean;
  /** Absent when no server has answered. */
  progress?: Record<string, { passed: boolean }>;
  terms?: Record<string, Terms>;
  grading?: { available: boolean; reason: string | null };
}

/** The key of anyone who is not signed in. */
const LOCAL = "local";
const PATIENCE_MS = 4000;

/** The server keeps this cookie for as long as someone is signed in. It grants nothing. */
function signedInKey(): string | undefined {
  return document.cookie.match(/(?:^|; )replay_lab_user=([^;]+)/)?.[1];
}

export async function fetchUser(): Promise<User> {
  if (!site.backend) return { key: LOCAL, classroom: false };
  try {
    return await api<User>("me", { signal: AbortSignal.timeout(PATIENCE_MS) });
  } catch (error) {
    if (error instanceof Refused && error.status === 401) return { key: LOCAL, classroom: true, guest: true };
    const key = signedInKey();
    return { key: key ?? LOCAL, classroom: key !== undefined };
  }
}

/** A tab left open, or brought back with the Back button, must not show the last person's work. */
function reloadWhenUserChanges(): void {
  const key = signedInKey();
  for (const event of ["focus", "pageshow", "visibilitychange"]) {
    addEventListener(event, () => {
      if (signedInKey() === key) return;
      document.body.hidden = true;
      location.reload();
    });
  }
}

/** The user, once known, and a function that asks the server about them again. */
export function useUser(): [User | null, () => void] {
  const [user, setUser] = useState<User | null>(null);
  useLayoutEffect(() => {
    fetchUser().then((found) => {
      setUser(found);
      if (site.backend) reloadWhenUserChanges();
    });
  }, []);
  const refresh = async () => {
    const fresh = await fetchUser();
    // The key never changes under a page. The object is always new, so that effects read the stores again.
    setUser((old) => old && { ...old, ...(fresh.key === old.key ? fresh : {}) });
  };
  return [user, refresh];
}
