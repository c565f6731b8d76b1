/** Past runs, and the latest code that passed each problem. */

import { database, type Entry, type Pass } from "./database.ts";

/** Of each kind, for each problem, so that a string of runs pushes out no draft that was set aside. */
const KEPT = 50;

export async function readHistory(user: string, slug: string): Promise<Entry[]> {
  return (await database()).getAllFromIndex("history", "problem", [user, slug]);
}

export async function record(entry: Entry): Promise<void> {
  const { user, slug, kind, code } = entry;
  const transaction = (await database()).transaction(["history", "passes"], "readwrite");
  const history = transaction.objectStore("history");
  const earlier = await history.index("problem").getAll([user, slug]);
  const alike = earlier.filter((other) => other.kind === kind);
  const repeated = alike.filter((other) => kind !== "submission" && other.code === code);
  const excess = alike.filter((other) => !repeated.includes(other)).slice(0, 1 - KEPT);
  for (const { id } of [...repeated, ...excess]) if (id !== undefined) await history.delete(id);
  await history.add(entry);

  if (entry.report?.verdict === "passed") {
    const passes = transaction.objectStore("passes");
    const onServer = kind === "submission" || Boolean((await passes.get([user, slug]))?.onServer);
    await passes.put({ code, onServer }, [user, slug]);
  }
  await transaction.done;
}

export function readPass(user: string, slug: string): Promise<Pass | undefined> {
  return database()
    .then((db) => db.get("passes", [user, slug]))
    .catch(() => undefined);
}
