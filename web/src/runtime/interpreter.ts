/** The driver's end of one worker. */

import { buffersOf } from "./bootBytes.ts";
import type { BootMessage, Death, FromWorker, Job, Problem } from "./protocol.ts";

/** A worker, in a browser or in Node. */
export interface Thread {
  post(message: BootMessage | Job, transfer: ArrayBuffer[]): void;
  terminate(): void;
}

export type Spawn = (receive: (message: FromWorker) => void) => Thread;

export class Died extends Error {
  constructor(readonly death: Death) {
    super(death.detail);
  }
}

export function explain({ kind, detail }: Death): string {
  if (kind === "exit") return "Your code made Python exit, as os._exit() does. Return a value instead.";
  if (kind === "recursion") return "The recursion went too deep. Does every path reach a base case?";
  return kind === "timeout" ? "Python did not answer in time." : `Python crashed: ${detail}`;
}

interface Pending {
  resolve(): void;
  reject(error: unknown): void;
  onMessage(message: FromWorker): void;
}

export class Interpreter {
  alive = true;
  /** The problem whose tests it has collected. */
  problem: Problem | null = null;
  /** The bytes by which runs have made its heap grow. */
  growth = 0;
  readonly #thread: Thread;
  #pending: Pending | null = null;

  constructor(spawn: Spawn) {
    this.#thread = spawn((message) => this.#receive(message));
  }

  /** The request's buffers move to the worker, and are empty afterwards. */
  boot(request: BootMessage, onSnapshot: (snapshot: Blob) => void): Promise<void> {
    return this.#send(request, buffersOf(request), (message) => {
      if (message.type === "snapshot") onSnapshot(new Blob(message.parts));
    });
  }

  /** Resolves with what the Python function returned. `onEvent` gets what it emitted. */
  async run<Event, Result>(job: Job, onEvent: (event: Event) => void = () => {}): Promise<Result> {
    let outcome: { result?: Result; error?: string } = {};
    await this.#send(job, job.archives ?? [], (message) => {
      if (message.type !== "event") return;
      const said = JSON.parse(message.json);
      if ("event" in said) onEvent(said.event);
      else outcome = said;
    });
    if (outcome.error) throw new Error(outcome.error);
    return outcome.result as Result;
  }

  /** Ends the worker at once. The job that it is running rejects with `error`. */
  kill(error?: unknown): void {
    this.alive = false;
    this.#thread.terminate();
    this.#pending?.reject(error);
    this.#pending = null;
  }

  #send(message: BootMessage | Job, transfer: ArrayBuffer[], onMessage: Pending["onMessage"]): Promise<void> {
    return new Promise((resolve, reject) => {
      if (!this.alive) throw new Died({ kind: "fault", detail: "Python has stopped." });
      this.#pending = { resolve, reject, onMessage };
      this.#thread.post(message, transfer);
    });
  }

  #receive(message: FromWorker): void {
    if (message.type === "done") {
      if (message.death) this.#pending?.reject(new Died(message.death));
      else this.#pending?.resolve();
      this.#pending = null;
      if (message.spent) this.kill();
    } else if (message.type === "growing") {
      this.growth += message.bytes;
    } else {
      try {
        this.#pending?.onMessage(message);
      } catch (error) {
        this.kill(error);
      }
    }
  }
}
