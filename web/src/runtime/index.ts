/** Python in the browser: all that the rest of the front end imports from this folder. */

import { openHost } from "./browser/host.ts";
import { Driver, type RuntimeState } from "./driver.ts";

export { type RuntimeState, type ScratchOptions, Stopped } from "./driver.ts";
export type * from "./report.ts";

export class Python extends Driver {
  /** `manifestUrl` is where the site serves the runtime's manifest. */
  constructor(manifestUrl: URL, onState: (state: RuntimeState) => void) {
    super((onProgress) => openHost(manifestUrl, onProgress), onState);
    // Firefox keeps a page for the Back button, but does not carry on with a start that leaving it cut short.
    window.addEventListener("pageshow", ({ persisted }) => persisted && this.starting && location.reload());
  }
}
