/**
 * What the browser keeps. docs/students.md describes the format. Every later release must read it:
 * add fields or stores in a new version, and never rename or drop one.
 */

import type { DBSchema } from "idb";
import { siteUrl } from "../pages/data.ts";
import type { Report } from "../runtime";
import { Connection } from "./connection.ts";

export interface Draft {
  code: string;
  /** Milliseconds since 1970, as are all stored times. */
  at: number;
}

export interface Entry {
  id?: number;
  user: string;
  slug: string;
  /** A `draft` is code that was set aside, with no report, when something else took its place. */
  kind: "run" | "submission" | "draft";
  code: string;
  at: number;
  report: Report | null;
  /** The server's id for a submission. */
  submission?: string;
}

export interface Pass {
  code: string;
  onServer: boolean;
  /** When it passed, and which version of the problem. Not every stored pass has them. */
  at?: number;
  version?: string;
}

type UserAndName = [user: string, name: string];

interface Schema extends DBSchema {
  drafts: { key: UserAndName; value: Draft };
  history: { key: number; value: Entry; indexes: { problem: UserAndName } };
  passes: { key: UserAndName; value: Pass };
}

const VERSION = 1;
/** Several courses may share an origin, each under its own path. */
const PLACE = siteUrl().pathname;

export const database = new Connection<Schema>(`replay-lab:${PLACE}`, VERSION, (made) => {
  made.createObjectStore("drafts");
  made.createObjectStore("passes");
  const history = made.createObjectStore("history", { keyPath: "id", autoIncrement: true });
  history.createIndex("problem", ["user", "slug"]);
});

/** A user's key in localStorage. */
export function localKey(user: string, name: string): string {
  return `replay-lab:${VERSION}:${PLACE}:${user}:${name}`;
}
