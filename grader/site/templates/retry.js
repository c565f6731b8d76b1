// Reloads the page if one of its own scripts or styles was lost on the way. Those that arrived are cached.
{
  const MOST_TRIES = 8;
  const tries = history.state?.tries ?? 0;
  let failed = false;
  const onError = ({ target }) => {
    if (failed || !target.hasAttribute?.("data-needed") || tries >= MOST_TRIES) return;
    failed = true;
    history.replaceState({ tries: tries + 1 }, "");
    setTimeout(() => location.reload(), 300 * tries);
  };
  addEventListener("error", onError, true);
  addEventListener("load", () => failed || (tries > 0 && history.replaceState(null, "")));
}
