const FORMAT = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

/** In the visitor's own time zone. */
export function formatTime(time: number | string): string {
  return FORMAT.format(new Date(time));
}
