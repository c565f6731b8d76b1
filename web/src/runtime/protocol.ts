/** What a driver and its workers say to each other. */

/** A runtime's files, as grader/runtimes/browser/bundle.py lists them. All but `frame` are gzipped. */
export interface Manifest {
  frame: string;
  script: string;
  wasm: string;
  archives: string[];
  /** The gzipped files' total size. */
  bytes: number;
}

/** The gzipped files, inflated. */
export interface Files<Bytes = Blob> {
  script: Bytes;
  wasm: Bytes;
  archives: Bytes[];
}

/**
 * All that starts a worker. With no snapshot it starts Python the slow way, and sends one back.
 * The driver holds it as Blobs, which a browser can keep outside the page's memory.
 */
export interface Boot<Bytes = Blob> {
  files: Files<Bytes>;
  snapshot: Bytes | null;
}

/** The first message to a worker. It has buffers, as WebKit lets no other origin read the page's Blobs. */
export type BootMessage = Boot<ArrayBuffer>;

/** What Python needs of a problem. */
export interface Problem {
  /** From `JudgePool.browser_payload`. */
  payload: string;
  /** The provided files and packages, unless the payload holds them. */
  archives: Blob[];
}

/** A call of `module.name(argument, emit)` in Python. */
export interface Job {
  module: string;
  name: string;
  argument: unknown;
  /**
   * The memory that the job may take, if it runs a student's code. It then cannot write files, and
   * all that it changed is undone afterwards. With null, its changes stay.
   */
  memoryMib: number | null;
  /** Whether Python gets SIGALRM several times a second. */
  ticks?: boolean;
  /** Zip files to put in /archives first. They move to the worker, and never enter Python's heap whole. */
  archives?: ArrayBuffer[];
}

export type FromWorker =
  | { type: "snapshot"; parts: ArrayBufferView<ArrayBuffer>[] }
  | { type: "event"; json: string }
  | { type: "growing"; bytes: number }
  /** Ends the start, or a job. A `spent` worker must get no further job. */
  | { type: "done"; spent: boolean; death?: Death };

/** The last message of a worker that has failed. */
export function failure(detail: string): FromWorker {
  return { type: "done", spent: true, death: { kind: "fault", detail } };
}

/** Why Python did not finish. `detail` is the engine's message. */
export interface Death {
  kind: "timeout" | "exit" | "recursion" | "fault";
  detail: string;
}
