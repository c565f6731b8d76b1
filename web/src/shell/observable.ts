import { useLayoutEffect, useState } from "preact/hooks";

/** A value that belongs to the whole page, and that components can follow. */
export class Observable<Value> {
  private readonly listeners = new Set<(value: Value) => void>();

  constructor(private current: Value) {}

  get value(): Value {
    return this.current;
  }

  set(value: Value): void {
    this.current = value;
    for (const listener of [...this.listeners]) listener(value);
  }

  /** Calls `listener` now and after each change, until the returned function is called. */
  subscribe(listener: (value: Value) => void): () => void {
    this.listeners.add(listener);
    listener(this.current);
    return () => this.listeners.delete(listener);
  }
}

export function useObservable<Value>(observable: Observable<Value>): Value {
  const [value, setValue] = useState(observable.value);
  useLayoutEffect(() => observable.subscribe(setValue), [observable]);
  return value;
}
