/** JSON in localStorage, shared by the site's tabs. If that is blocked or full, it lasts as long as the page. */

import { useLayoutEffect, useMemo, useReducer } from "preact/hooks";

const unstored = new Map<string, string>();
const listeners = new Set<() => void>();

function readText(key: string): string {
  try {
    return unstored.get(key) ?? localStorage.getItem(key) ?? "null";
  } catch {
    return "null";
  }
}

function parse<Value>(text: string): Value | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

export function readLocal<Value>(key: string): Value | null {
  return parse(readText(key));
}

/** Null removes the key. Returns whether the value will outlast the page. */
export function writeLocal(key: string, value: unknown): boolean {
  const text = JSON.stringify(value);
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unstored.delete(key);
  } catch {
    unstored.set(key, text);
  }
  queueMicrotask(notify);
  return !unstored.has(key);
}

function notify(): void {
  for (const listener of [...listeners]) listener();
}

// A tab that was asleep has missed the storage events.
for (const event of ["storage", "focus", "pageshow"]) addEventListener(event, notify);

/** Calls `onChange` when this tab or another changes the value, until the returned function is called. */
export function watchLocal(key: string, onChange: () => void): () => void {
  let seen = readText(key);
  const check = () => {
    const text = readText(key);
    if (text === seen) return;
    seen = text;
    onChange();
  };
  listeners.add(check);
  return () => listeners.delete(check);
}

/** The value as it is now, whichever tab wrote it. */
export function useLocal<Value>(key: string | null): Value | null {
  const [, render] = useReducer((count: number, _: null) => count + 1, 0);
  useLayoutEffect(() => (key === null ? undefined : watchLocal(key, () => render(null))), [key]);
  const text = key === null ? "null" : readText(key);
  return useMemo(() => parse(text), [text]);
}

/** State that outlasts the page. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  return [useLocal<Value>(key) ?? initial, (value) => writeLocal(key, value)];
}
