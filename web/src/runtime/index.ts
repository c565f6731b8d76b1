/** Python in the browser: all that the rest of the front end imports from this folder. */

import type { Report, TestResult } from "./report.ts";

export type * from "./report.ts";

export type RuntimeState =
  /** `progress` runs from 0 to 1. */
  | { kind: "loading"; progress: number }
  | { kind: "ready" }
  | { kind: "failed"; reason: string };

/** What pending calls reject with after `stop()`. */
export class Stopped extends Error {}

export class Python {
  constructor(
    readonly runtimeUrl: URL,
    readonly onState: (state: RuntimeState) => void,
  ) {}

  /** Loads the runtime. The methods below call this themselves, and wait their turn. */
  async start(): Promise<void> {
    const reason = "The runtime is not built.";
    this.onState({ kind: "failed", reason });
    throw new Error(reason);
  }

  /** Collects a problem's tests ahead of the first run. */
  prepare(_payloadJson: string): void {}

  grade(_payloadJson: string, _code: string, _onResult: (result: TestResult) => void): Promise<Report> {
    return this.start() as Promise<never>;
  }

  scratch(_code: string, _snippet: string, _onOutput: (text: string) => void): Promise<void> {
    return this.start();
  }

  call(_module: string, _fn: string, _argument: unknown, _onEvent: (event: unknown) => void): Promise<unknown> {
    return this.start();
  }

  stop(): void {}
}
