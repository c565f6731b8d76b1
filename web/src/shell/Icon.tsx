/** Line drawings on a 24-unit grid. They decorate: the text beside each one says the same. */

const RING = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";

const CLOUD = "M7 19a4.5 4.5 0 0 1-.7-8.9a6 6 0 0 1 11.6.4A4.3 4.3 0 0 1 17.5 19z";

const PATHS = {
  backOver: "M20 15a8.5 8.5 0 0 0-15.5-3M4 7v5.5h5.5M12 18.5v.1",
  bug: "M8 10a4 4 0 0 1 8 0v5a4 4 0 0 1-8 0zM9.5 6.5L8 4M14.5 6.5L16 4M8 12.5H4M16 12.5h4M8 9.5L5 8M16 9.5L19 8M8 16l-3 2M16 16l3 2",
  bulb: "M9.5 18h5M10.5 21h3M9 15c0-2-3-3-3-6.2a6 5.8 0 0 1 12 0C18 12 15 13 15 15z",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${RING}M12 7.5V12l3 2`,
  cloud: CLOUD,
  cloudDone: `${CLOUD}M9.3 13.2l2 2 3.6-3.8`,
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  cross: "M6.5 6.5l11 11M17.5 6.5l-11 11",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  failed: `${RING}M9 9l6 6M15 9l-6 6`,
  first: "M17.5 6l-6 6 6 6M7 6v12",
  flask: "M9 3h6M10 3v6l-5.3 10a1.4 1.4 0 0 0 1.3 2h12a1.4 1.4 0 0 0 1.3-2L14 9V3M7 15h10",
  half: `${RING}M12 7v10a5 5 0 0 0 0-10zM13.5 8v8M15 9v6`,
  last: "M6.5 6l6 6-6 6M17 6v12",
  left: "M14.5 6l-6 6 6 6",
  list: "M4 6h16M4 12h16M4 18h10",
  lock: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z",
  out: "M12 15V4M7.5 8.5L12 4l4.5 4.5M12 20v.1",
  over: "M4 15a8.5 8.5 0 0 1 15.5-3M20 7v5.5h-5.5M12 18.5v.1",
  passed: `${RING}M8 12.3l2.8 2.8L16 9.5`,
  play: "M7.5 5v14l11.5-7z",
  reset: "M4.5 4.5v5h5M5 9.5a7.7 7.7 0 1 1-.4 4",
  right: "M9.5 6l6 6-6 6",
  ring: RING,
  send: "M12 19V5M6 11l6-6 6 6",
  spinner: "M12 3a9 9 0 0 1 9 9 9 9 0 0 1-9 9",
  stop: "M6.5 6.5h11v11h-11z",
  sun: "M12 8a4 4 0 1 0 0 8a4 4 0 0 0 0-8zM12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  terminal: "M5 7l5 5-5 5M13 18h6",
  upload: "M12 15.5v-11M7.5 8.5L12 4l4.5 4.5M5 20h14",
  warning: `${RING}M12 7.5v5.5M12 16.4v.1`,
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
