/** A problem's hidden tests, kept as new as the site's while the page is open. */

import { useEffect, useState } from "preact/hooks";
import { backoffMs, pause, timeoutMs } from "../network/retry.ts";
import { type ProblemSummary, site, siteUrl } from "../pages/data.ts";
import type { Python, ScratchOptions, TestInfo } from "../runtime";
import { fetchArchive } from "./archives.ts";

export interface Payload {
  json: string;
  tests: TestInfo[];
  version: string;
  /** The paths of the zip files with its provided files and packages. */
  archives: string[];
  /** Whether it is the offline copy, because the site did not answer in time. */
  fallback: boolean;
}

export interface Tests {
  /** Null until they have been downloaded. */
  payload: Payload | null;
  /** The newest version of the problem that the page has heard of. */
  version: string;
  /** The course's errors, if its tests do not load. */
  errors: string[];
  /** The tests that the page holds. If it has none yet, they are downloaded first. */
  held: () => Promise<Payload>;
  /** Asks the site for them again. A failure leaves the page with those that it has. */
  revalidate: () => Promise<unknown>;
}

class BrokenTests extends Error {
  constructor(readonly findings: string[]) {
    super("The tests of this problem are broken. That is a fault of the course, not of your code.");
  }
}

const TRIES = 4;
const RENEWAL_MS = 5000;

async function download(slug: string, failures: number): Promise<Payload> {
  // A plain file host revalidates by dates, which a deployment need not move forward.
  const cache = site.backend ? "no-cache" : "no-store";
  const signal = AbortSignal.timeout(timeoutMs(failures));
  const response = await fetch(siteUrl(`problems/${slug}/tests.json`), { cache, signal });
  const json = await response.text();
  const { tests, spec, archives = [], errors } = JSON.parse(json);
  if (errors) throw new BrokenTests(errors);
  return { json, tests, archives, version: spec.version, fallback: response.headers.has("Replay-Lab-Copy") };
}

export function archivesOf({ archives }: Payload): Promise<Blob[]> {
  return Promise.all(archives.map(fetchArchive));
}

/** What Python needs in order to run code with the problem's files, packages and tests. */
export async function problemForPython(slug: string, tests: Tests): Promise<ScratchOptions["problem"]> {
  const payload = await tests.held();
  return { slug, payload: payload.json, archives: await archivesOf(payload) };
}

/** The tests are first fetched once `wanted` turns true. `python` is null where it cannot run them. */
export function useTests({ slug, version }: ProblemSummary, python: Python | null, wanted: boolean): Tests {
  const [payload, setPayload] = useState<Payload | null>(null);
  const [errors, setErrors] = useState<string[]>([]);
  const [source] = useState(() => {
    let newest: { asked: number; payload: Payload } | null = null;
    let first: Promise<Payload> | null = null;

    async function renew(failures: number): Promise<Payload> {
      const asked = performance.now();
      const payload = await download(slug, failures);
      // Answers can overtake each other.
      if (newest && (newest.asked > asked || (payload.fallback && !newest.payload.fallback)))
        return newest.payload;
      const changed = payload.json !== newest?.payload.json;
      // If a download fails, the first run makes it again and says so.
      if (changed && python)
        archivesOf(payload).then(
          (archives) => python.prepare(payload.json, archives),
          () => {},
        );
      if (changed || payload.fallback !== newest?.payload.fallback) setPayload(payload);
      newest = { asked, payload };
      return payload;
    }

    async function load(): Promise<Payload> {
      for (let failures = 0; failures < TRIES; ) {
        try {
          return await renew(failures);
        } catch (error) {
          if (error instanceof BrokenTests) {
            setErrors(error.findings);
            throw error;
          }
          if (++failures < TRIES) await pause(backoffMs(failures));
        }
      }
      throw new Error("The tests could not be downloaded. Try again.");
    }

    async function held(): Promise<Payload> {
      if (newest) return newest.payload;
      first ??= load().finally(() => {
        first = null;
      });
      return first;
    }

    return { held, revalidate: () => (newest ? renew(0) : held()).catch(() => {}) };
  });

  useEffect(() => {
    if (!wanted) return;
    source.revalidate();
    for (const event of ["focus", "online"]) addEventListener(event, source.revalidate);
  }, [wanted]);

  // The page is newer than the offline copy of its tests.
  useEffect(() => {
    if (!payload?.fallback || payload.version === version) return;
    const timer = setInterval(source.revalidate, RENEWAL_MS);
    return () => clearInterval(timer);
  }, [payload]);

  return { payload, version: payload && !payload.fallback ? payload.version : version, errors, ...source };
}
