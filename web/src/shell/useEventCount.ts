import { useEffect, useState } from "preact/hooks";

/** How often the window has had any of these events. An effect that depends on it runs again after each. */
export function useEventCount(...events: string[]): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const add = () => setCount((old) => old + 1);
    for (const event of events) addEventListener(event, add);
    return () => {
      for (const event of events) removeEventListener(event, add);
    };
  }, events);
  return count;
}
