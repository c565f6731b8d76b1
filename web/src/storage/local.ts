/** JSON in localStorage, which may be blocked or full. */

import { useState } from "preact/hooks";

export function readLocal<Value>(key: string): Value | null {
  try {
    return JSON.parse(localStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** Returns whether the value was stored. */
export function writeLocal(key: string, value: unknown): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** State that outlasts the page. */
export function useStored<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => readLocal<Value>(key) ?? initial);
  const store = (next: Value) => {
    setValue(next);
    writeLocal(key, next);
  };
  return [value, store];
}
