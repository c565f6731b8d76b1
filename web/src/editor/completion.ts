/** Completion after a dot. The Python language package completes the names that are in scope. */

import type { Completion, CompletionContext, CompletionResult } from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import { siteUrl } from "../pages/data.ts";

/** From grader/site/completions.py: by module or class, each member's name, kind and summary. */
type Catalogue = Record<string, [name: string, kind: string, summary: string][]>;

export const NAME = /^[\p{L}\p{N}_]*$/u;
const TEXT = ["Comment", "String", "FormatString"];

let catalogue: Promise<Catalogue> | undefined;

async function membersOf(owner: string): Promise<Completion[]> {
  catalogue ??= fetch(siteUrl("numpy.json"))
    .then((response) => response.json())
    .catch(() => {
      catalogue = undefined;
      return {};
    });
  const members = new Map(Object.entries(await catalogue)).get(owner) ?? [];
  return members.map(([label, type, info]) => ({ label, type, info: info || undefined }));
}

function namesMatching(source: string, pattern: RegExp, type: string): Completion[] {
  const names = new Set(Array.from(source.matchAll(pattern), (match) => match[1] ?? ""));
  return [...names].map((label) => ({ label, type, boost: 1 }));
}

async function optionsAfter(owner: string, source: string): Promise<Completion[]> {
  const [first = "", ...rest] = owner.split(".");
  const alias = source.match(/^\s*import numpy as (\w+)/m)?.[1];
  if (["np", "numpy", alias].includes(first)) return membersOf(["numpy", ...rest].join("."));
  if (/rng$/.test(owner)) return membersOf("Generator");
  const own = [
    ...namesMatching(source, /\bself\.([\p{L}\p{N}_]+)[^\n=(]*=/gu, "property"),
    ...namesMatching(source, /\bdef +(?!__)([\p{L}\p{N}_]+)\(\s*self\b/gu, "method"),
  ];
  // With no types to go by, anything else is most likely an array.
  return owner === "self" ? own : [...own, ...(await membersOf("ndarray"))];
}

/** `companion` gives the file whose names are also in scope, as the solution's are in the scratch pane. */
export function completeNames(companion: () => string) {
  return async (context: CompletionContext): Promise<CompletionResult | null> => {
    if (TEXT.includes(syntaxTree(context.state).resolveInner(context.pos, -1).name)) return null;
    const typed = context.matchBefore(/[\p{L}\p{N}_.]*/u)?.text ?? "";
    const dot = typed.lastIndexOf(".");
    const from = context.pos - typed.length + dot + 1;
    if (/^\d/.test(typed) || !(typed || context.explicit)) return null;
    const options =
      dot < 0
        ? namesMatching(companion(), /^(?:def|class) +([\p{L}\p{N}_]+)/gmu, "function")
        : await optionsAfter(typed.slice(0, dot), `${companion()}\n${context.state.doc}`);
    return { from, options, validFor: NAME };
  };
}
