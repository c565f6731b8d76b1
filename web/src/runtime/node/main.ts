/**
 * Grades with the browser's runtime under Node, for grader/runtimes/browser/node_pool.py.
 * Usage: node node.mjs MANIFEST. Each line of input is {payload, code}; each line of output a Report.
 * With `failed` too, the ids of the tests that the code fails, the output is the lines that a search suspects.
 */

import { openAsBlob } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { cpuUsage } from "node:process";
import { createInterface } from "node:readline";
import { parentPort, Worker } from "node:worker_threads";
import { Driver } from "../driver.ts";
import { type ByteStream, type Open, readFiles } from "../files.ts";
import type { Spawn } from "../interpreter.ts";
import { failure } from "../protocol.ts";
import type { Host } from "../supply.ts";
import { actAsWebWorker } from "./thread.ts";

const spawn: Spawn = (receive) => {
  const worker = new Worker(new URL(import.meta.url), { stdout: true });
  worker.on("message", receive);
  worker.on("error", (error) => receive(failure(String(error))));
  return {
    post: (message, transfer) => worker.postMessage(message, transfer),
    terminate: () => void worker.terminate(),
  };
};

/** Processor time, so that a busy machine fails nobody. Python's `sleep` spins here, and counts too. */
function clock(): number {
  const { user, system } = cpuUsage();
  return (user + system) / 1e6;
}

async function openHost(manifestPath: string): Promise<Host> {
  const manifest = JSON.parse(await readFile(manifestPath, "utf8"));
  const open: Open = async (name, read) =>
    read((await openAsBlob(join(dirname(manifestPath), name))).stream() as ByteStream);
  const read = () => readFiles(manifest, open, () => {});
  return { spawn, clock, readFiles: read, saved: null, keep() {}, spareDelayMs: null };
}

async function serve(manifestPath: string): Promise<void> {
  const driver = new Driver(() => openHost(manifestPath));
  const requests = createInterface({ input: process.stdin });
  // Also ends a run, so that this process never outlives the one that started it.
  requests.on("close", () => process.exit());
  for await (const line of requests) {
    const { payload, code, failed } = JSON.parse(line);
    const answer = failed
      ? driver.findLine({ payload, code, failed })
      : driver.grade(payload, code, () => {});
    console.log(JSON.stringify(await answer));
  }
}

if (parentPort) actAsWebWorker(parentPort, clock);
else await serve(String(process.argv[2]));
