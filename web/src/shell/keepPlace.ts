/** Reloads the page, and then puts the reader back where they were: the same tabs, scrolled as far. */

const KEY = `replay-lab:1:place:${location.pathname}`;
/** Fonts, figures and the editor change the page's size for a while after it is first drawn. */
const SETTLING_MS = 3000;
const PANES = "[role=tabpanel], .cm-scroller";
const OWN_MOVES = ["wheel", "touchstart", "pointerdown", "keydown"];

interface Place {
  tabs: string[];
  /** Measured from below the course's errors, which come and go. */
  page: number;
  panes: Record<string, { top: number; left: number }>;
}

/** Each by the panel that it is in, and its number there. */
function panes(): [string, Element][] {
  const counts = new Map<string, number>();
  return [...document.querySelectorAll(PANES)].map((pane) => {
    const panel = pane.closest("[role=tabpanel]")?.id ?? "";
    counts.set(panel, (counts.get(panel) ?? 0) + 1);
    return [`${panel} ${counts.get(panel)}`, pane];
  });
}

function errorsHeight(): number {
  return document.querySelector(".course-findings")?.clientHeight ?? 0;
}

export function reloadInPlace(): void {
  const place: Place = {
    tabs: [...document.querySelectorAll("[role=tab][aria-selected=true]")].map((tab) => tab.id),
    page: scrollY > 0 ? scrollY - errorsHeight() : -Number.MAX_SAFE_INTEGER,
    panes: Object.fromEntries(
      panes().map(([name, pane]) => [name, { top: pane.scrollTop, left: pane.scrollLeft }]),
    ),
  };
  try {
    // A page that has not settled yet keeps the place that it was going back to.
    sessionStorage.setItem(KEY, JSON.stringify(returningTo ?? place));
  } catch {
    // The page then starts at the top.
  }
  location.reload();
}

let returningTo: Place | null = null;

export function returnToPlace(): void {
  try {
    returningTo = JSON.parse(sessionStorage.getItem(KEY) ?? "null");
    sessionStorage.removeItem(KEY);
  } catch {
    // As above.
  }
  const stop = () => {
    returningTo = null;
  };
  setTimeout(stop, SETTLING_MS);
  for (const move of OWN_MOVES) addEventListener(move, stop, { capture: true, once: true, passive: true });
  const apply = () => {
    if (!returningTo) return;
    for (const id of returningTo.tabs) {
      const tab = document.getElementById(id);
      if (tab?.ariaSelected === "false") tab.click();
    }
    for (const [name, pane] of panes()) {
      const offsets = returningTo.panes[name];
      if (offsets) pane.scrollTo({ ...offsets, behavior: "instant" });
    }
    scrollTo({ top: Math.max(0, returningTo.page + errorsHeight()), behavior: "instant" });
    requestAnimationFrame(apply);
  };
  apply();
}
