export interface Poolable {
  /** What its timers and sockets refer to. While one of these is at work, it stays in the pool. */
  readonly workers: readonly object[];
  close(): void | Promise<void>;
}

export interface Borrowed<Value> {
  value: Value;
  /** Closes the value if nobody else has it, and resolves to whether it did. Call it once. */
  release(): Promise<boolean>;
}

interface Entry<Value> {
  value: Value;
  borrowers: number;
}

/**
 * One value for all Pawlys with the same settings. The last to close closes it. Since a Pawly need never be closed,
 * the pool holds it weakly: once it is idle and its Pawlys are garbage, so is it.
 */
export class Pool<Value extends Poolable> {
  readonly #entries = new Map<string, WeakRef<Entry<Value>>>();
  readonly #entryOfWorker = new WeakMap<object, Entry<Value>>();
  readonly #collected = new FinalizationRegistry<string>((key) => {
    if (!this.#entries.get(key)?.deref()) this.#entries.delete(key);
  });

  borrow(settings: unknown[], make: () => Value): Borrowed<Value> {
    const key = JSON.stringify(settings);
    const entry = this.#entries.get(key)?.deref() ?? this.#add(key, make());
    entry.borrowers++;
    const release = async (): Promise<boolean> => {
      if (--entry.borrowers > 0) return false;
      this.#entries.delete(key);
      await entry.value.close();
      return true;
    };
    return { value: entry.value, release };
  }

  #add(key: string, value: Value): Entry<Value> {
    const entry = { value, borrowers: 0 };
    this.#entries.set(key, new WeakRef(entry));
    for (const worker of value.workers) this.#entryOfWorker.set(worker, entry);
    this.#collected.register(entry, key);
    return entry;
  }
}
