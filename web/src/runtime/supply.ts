/** Keeps one interpreter in use, and a spare to take over when that one has to be ended. */

import { asBuffers } from "./bootBytes.ts";
import { Interpreter, type Spawn } from "./interpreter.ts";
import type { Boot, Files, Job, Problem } from "./protocol.ts";

/** What differs between a browser and Node. */
export interface Host {
  spawn: Spawn;
  readFiles(): Promise<Files>;
  /** What `keep` was given on an earlier visit. */
  saved: Boot | null;
  keep(boot: Boot): void;
  /** How long after an interpreter is taken into use its spare starts; null keeps no spare. */
  spareDelayMs: number | null;
  /** The seconds that time limits count. */
  clock(): number;
}

export class Supply {
  #saved: Boot | null;
  #current: Interpreter | null = null;
  #spare: Promise<Interpreter | null> | null = null;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    readonly host: Host,
    /** Is given each start of an interpreter, and returns its outcome. */
    private readonly track: (start: Promise<Interpreter>) => Promise<Interpreter>,
  ) {
    this.#saved = host.saved;
  }

  /** A live interpreter, which has collected the tests of `problem` if that is given. One caller at a time. */
  async take(problem: Problem | null): Promise<Interpreter> {
    while (!this.#current?.alive) {
      clearTimeout(this.#timer);
      const spare = this.#spare;
      this.#spare = null;
      this.#current = (await spare) ?? (await this.track(this.#start()));
      const delay = this.host.spareDelayMs;
      if (delay !== null) this.#timer = setTimeout(() => this.#startSpare(), delay);
    }
    return collect(this.#current, problem);
  }

  #startSpare(): void {
    // A spare that fails is not missed until it is needed, and the start in its place then says why.
    this.#spare = this.track(this.#start())
      .then((spare) => collect(spare, this.#current?.problem ?? null))
      .catch(() => null);
  }

  async #start(): Promise<Interpreter> {
    if (this.#saved) {
      try {
        return await this.#boot(this.#saved);
      } catch {
        // The browser may have cleared or damaged the storage that held it.
        this.#saved = null;
      }
    }
    return this.#boot({ files: await this.host.readFiles(), snapshot: null });
  }

  async #boot(boot: Boot): Promise<Interpreter> {
    const request = await asBuffers(boot);
    const interpreter = new Interpreter(this.host.spawn);
    // A snapshot is taken only from a worker that has yet to run anybody's code.
    await interpreter.boot(request, (snapshot) => {
      this.#saved = { files: boot.files, snapshot };
      this.host.keep(this.#saved);
    });
    return interpreter;
  }
}

async function collect(interpreter: Interpreter, problem: Problem | null): Promise<Interpreter> {
  if (problem && problem.payload !== interpreter.problem?.payload) {
    const job: Job = {
      module: "grader.runtimes.browser.worker.grading",
      name: "load",
      argument: problem.payload,
      archives: await Promise.all(problem.archives.map((archive) => archive.arrayBuffer())),
      memoryMib: null,
    };
    try {
      await interpreter.run(job);
    } catch (error) {
      interpreter.kill();
      throw error;
    }
    interpreter.problem = problem;
  }
  return interpreter;
}
