/** What a reader can wait on. A signal only wakes it: it then reads the truth from the database. */
export const topics = {
  action: (actionId: string): string => `action:${actionId}`,
  /** Any change to a project's actions. */
  project: (projectId: string): string => `project:${projectId}`,
  /** A Pawprint was published, or a pause was switched. */
  policy: (projectId: string): string => `policy:${projectId}`,
  /** Something came due to a worker. */
  work: (projectId: string): string => `work:${projectId}`,
  /** A person's sessions, tokens, role or projects changed. */
  access: (userId: string): string => `access:${userId}`,
  /** A project was created. */
  projects: "projects",
  /** A notification channel was made or changed. */
  channels: "channels",
  /** A project key was revoked or given an end. */
  keys: "keys",
};

/** Wakes readers in this instance and, through `relay`, in the others. */
export class Signals {
  relay: ((topics: readonly string[]) => void) | undefined;
  readonly #listeners = new Map<string, Set<(topic: string) => void>>();

  /** Returns how to stop listening. */
  listen(topics: readonly string[], listener: (topic: string) => void): () => void {
    for (const topic of topics)
      this.#listeners.set(topic, (this.#listeners.get(topic) ?? new Set()).add(listener));
    return () => {
      for (const topic of topics) {
        const listeners = this.#listeners.get(topic);
        listeners?.delete(listener);
        if (listeners?.size === 0) this.#listeners.delete(topic);
      }
    };
  }

  /** Call it after the commit. */
  send(topics: readonly string[]): void {
    this.wake(topics);
    this.relay?.(topics);
  }

  /** With no topics, everyone: some signals may have been missed. */
  wake(topics: readonly string[] = [...this.#listeners.keys()]): void {
    for (const topic of topics) for (const listener of this.#listeners.get(topic) ?? []) listener(topic);
  }
}
