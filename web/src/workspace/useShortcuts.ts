import { useLayoutEffect } from "preact/hooks";

/**
 * Ctrl/Cmd+Enter runs the tests. Ctrl/Cmd+S has nothing to do, as every change is saved. Ctrl/Cmd+Z undoes
 * in the code even while a button has the focus, as Reset has just after it was pressed.
 */
export function useShortcuts(onRun: () => void, onUndo: () => void): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent) => {
      const { target, key } = event;
      if (!(event.ctrlKey || event.metaKey)) return;
      const inEditor = target instanceof HTMLElement && target.isContentEditable;
      // On a link, Ctrl+Enter opens a new tab.
      if (key === "Enter" && !(target instanceof HTMLAnchorElement)) {
        if (!event.repeat) onRun();
      } else if (key === "z" && !event.shiftKey && !inEditor) {
        onUndo();
      } else if (key !== "s") {
        return;
      }
      event.preventDefault();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  });
}
