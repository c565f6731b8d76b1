import { Icon } from "../shell/Icon.tsx";
import { useObservable } from "../shell/observable.ts";
import { offlineCopy } from "./register.ts";

const LABELS = {
  saving: "Saving for offline use",
  ready: "Ready for offline use",
  unavailable: "Online only",
};

/** Whether the site would work if the network went now. */
export function OfflineStatus() {
  const state = useObservable(offlineCopy);
  return (
    state && (
      <span class={`offline-status ${state}`} title={LABELS[state]}>
        <Icon name={state === "ready" ? "cloudDone" : "cloud"} />
        <span class="label">{LABELS[state]}</span>
      </span>
    )
  );
}
