/** Text that the console has not acknowledged, kept in the browser in case the tab closes first. */
interface Unsaved {
  text: string;
  /** What it was changed from. */
  saved: string;
  /** A save that may or may not have arrived. */
  sent?: string;
}

/** Each tab has its own entry, so that one tab's save doesn't clear another's. */
export class Backup {
  readonly #prefix: string;
  readonly #key: string;

  constructor(...owner: string[]) {
    this.#prefix = `pawly.draft ${JSON.stringify(owner)} `;
    this.#key = this.#prefix + Math.random();
  }

  /** False if the browser has no room, or allows no storage. */
  keep(unsaved: Unsaved | undefined): boolean {
    try {
      if (unsaved) localStorage.setItem(this.#key, JSON.stringify(unsaved));
      else localStorage.removeItem(this.#key);
      return true;
    } catch {
      return !unsaved;
    }
  }

  /** What other tabs left. It is this tab's to keep from here on. */
  takeOver(): Unsaved[] {
    try {
      const keys = Object.keys(localStorage).filter(
        (key) => key.startsWith(this.#prefix) && key !== this.#key,
      );
      const left = keys.map((key) => JSON.parse(localStorage.getItem(key) ?? "") as Unsaved);
      for (const key of keys) localStorage.removeItem(key);
      return left;
    } catch {
      return [];
    }
  }
}
