import { useEffect, useState } from "preact/hooks";
import { serverTime } from "../account/session.ts";
import { formatDuration } from "./time.ts";

/** Counts down to `end` by the server's clock. */
export function ExamClock({ end }: { end: string }) {
  const [now, setNow] = useState(serverTime());
  useEffect(() => {
    const timer = setInterval(() => setNow(serverTime()), 500);
    return () => clearInterval(timer);
  }, []);
  const left = Date.parse(end) - now;
  return (
    <strong role="timer" class="exam-clock">
      {left > 0 ? `${formatDuration(left)} left` : "Time is up"}
    </strong>
  );
}
