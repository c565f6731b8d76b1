/**
 * A connection to IndexedDB that lets go when the visitor leaves. WebKit keeps a page for the Back button
 * with its transactions open, and they would block those of every later page.
 */

import { type IDBPDatabase, type IDBPTransaction, type OpenDBCallbacks, openDB, type StoreNames } from "idb";

export class Connection<Schema> {
  #opened: Promise<IDBPDatabase<Schema>> | undefined;
  readonly #transactions = new Set<{ abort(): void }>();

  constructor(
    private readonly name: string,
    private readonly version: number,
    private readonly upgrade: OpenDBCallbacks<Schema>["upgrade"],
  ) {
    window.addEventListener("pagehide", ({ persisted }) => persisted && this.#release());
  }

  /** Runs `work` in one transaction, and resolves once that is committed. */
  async transact<
    Stores extends [StoreNames<Schema>, ...StoreNames<Schema>[]],
    Mode extends IDBTransactionMode,
    Result,
  >(
    stores: Stores,
    mode: Mode,
    work: (transaction: IDBPTransaction<Schema, Stores, Mode>) => Promise<Result>,
  ): Promise<Result> {
    const transaction = (await this.#open()).transaction(stores, mode);
    this.#transactions.add(transaction);
    try {
      const [result] = await Promise.all([work(transaction), transaction.done]);
      return result;
    } finally {
      this.#transactions.delete(transaction);
    }
  }

  #open(): Promise<IDBPDatabase<Schema>> {
    this.#opened ??= openDB<Schema>(this.name, this.version, {
      upgrade: this.upgrade,
      // A newer release, in another tab, is waiting to upgrade the database.
      blocking: () => this.#close(),
      terminated: () => this.#close(),
    });
    return this.#opened;
  }

  #close(): void {
    this.#opened?.then((database) => database.close()).catch(() => {});
    this.#opened = undefined;
  }

  #release(): void {
    for (const transaction of this.#transactions) {
      try {
        transaction.abort();
      } catch {
        // It is already being committed, which needs nothing more of this page.
      }
    }
    this.#close();
  }
}
