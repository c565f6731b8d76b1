/** Past runs, and the latest code that passed each problem. */

import { database, type Entry, type Pass } from "./database.ts";

/** Of each kind, for each problem, so that a string of runs pushes out no draft that was set aside. */
const KEPT = 50;

export async function readHistory(user: string, slug: string): Promise<Entry[]> {
  return database.transact(["history"], "readonly", ({ store }) =>
    store.index("problem").getAll([user, slug]),
  );
}

/** An entry for the same submission, or else for the same code, gives way to this one. */
export async function record(entry: Entry): Promise<void> {
  const { user, slug, kind, code, at, report } = entry;
  await database.transact(["history", "passes"], "readwrite", async (transaction) => {
    const history = transaction.objectStore("history");
    const earlier = await history.index("problem").getAll([user, slug]);
    const alike = earlier.filter((other) => other.kind === kind);
    const repeated = alike.filter((other) =>
      kind === "submission" ? other.submission === entry.submission : other.code === code,
    );
    const excess = alike.filter((other) => !repeated.includes(other)).slice(0, 1 - KEPT);
    for (const { id } of [...repeated, ...excess]) if (id !== undefined) await history.delete(id);
    await history.add(entry);

    if (report?.verdict !== "passed") return;
    const passes = transaction.objectStore("passes");
    const stored = await passes.get([user, slug]);
    const old = stored && completed(stored, earlier);
    // A run has only just happened. A submission may be an old one, fetched from the server.
    const superseded = kind === "submission" && old && (old.at ?? 0) > at;
    const newest = superseded ? old : { code, at, version: report.problem_version };
    await passes.put({ ...newest, onServer: kind === "submission" || Boolean(old?.onServer) }, [user, slug]);
  });
}

export async function readPass(user: string, slug: string): Promise<Pass | undefined> {
  try {
    const pass = await database.transact(["passes"], "readonly", ({ store }) => store.get([user, slug]));
    return pass && pass.at === undefined ? completed(pass, await readHistory(user, slug)) : pass;
  } catch {
    return undefined;
  }
}

/** A pass that was stored without its time and version gets them from the run that made it. */
function completed(pass: Pass, history: Entry[]): Pass {
  const run = history.findLast(({ code, report }) => code === pass.code && report?.verdict === "passed");
  return { at: run?.at, version: run?.report?.problem_version, ...pass };
}
