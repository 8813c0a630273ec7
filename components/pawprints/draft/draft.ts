import { get, send } from "@/components/data/api.ts";
import type { PawprintView } from "@/lib/pawprints/agents.ts";
import type { Saved } from "@/lib/pawprints/drafts.ts";
import type { VersionText } from "@/lib/pawprints/versions.ts";
import { isRefusal, messageOf } from "@/sdk/src/core/refusal.ts";
import type { Backup } from "./backup.ts";
import { mergeTexts } from "./merge.ts";

const PAUSE_MS = 600;
const RETRY_MS = 3_000;
const READ_MS = 30_000;

export interface DraftState {
  /** `none`: the console holds no draft, and none is needed. */
  status: "none" | "saving" | "saved" | "failed";
  baseVersion: number;
  failure?: string;
}

interface Stored {
  text: string;
  baseVersion: number;
  revision: string | null;
}

/** With no draft and nothing published, the agent's own file is the natural start. */
function storedIn({ agent, version, draft, published, file }: PawprintView): Stored {
  return {
    text: (draft ?? published ?? file)?.source ?? `id: ${JSON.stringify(agent)}\n`,
    baseVersion: draft?.base_version ?? version,
    revision: draft?.revision ?? null,
  };
}

function stateOf({ revision, baseVersion }: Stored): DraftState {
  return { status: revision === null ? "none" : "saved", baseVersion, failure: undefined };
}

/** The text in the editor, and its way to the console. Whatever else happens, nothing that was typed is dropped. */
export class Draft {
  text: string;
  state: DraftState;
  readonly #api: string;
  readonly #backup: Backup;
  readonly #listeners = { text: new Set<() => void>(), state: new Set<() => void>() };
  #saved: Stored;
  #sent: string | undefined;
  #isBackedUp = true;
  #isTouched = false;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(api: string, view: PawprintView, backup: Backup) {
    this.#api = api;
    this.#backup = backup;
    this.#saved = storedIn(view);
    this.text = this.#saved.text;
    this.state = stateOf(this.#saved);
  }

  readonly onText = (listener: () => void): (() => void) => this.#listen("text", listener);
  readonly onState = (listener: () => void): (() => void) => this.#listen("state", listener);

  /** Whether closing the tab now would lose text. */
  get isAtRisk(): boolean {
    return this.#isDirty && !this.#isBackedUp;
  }

  change(text: string, baseVersion = this.state.baseVersion): void {
    if (text === this.text && baseVersion === this.state.baseVersion) return;
    this.#isTouched = true;
    this.#show(text);
    this.#set({ baseVersion, status: this.state.status === "failed" ? "failed" : "saving" });
    this.#keep();
    this.#saveIn(PAUSE_MS);
  }

  /** Takes in what a closed tab had not saved. */
  recover(): void {
    const stored = this.#saved.text;
    for (const { text, saved, sent } of this.#backup.takeOver()) {
      this.change(mergeTexts(text, sent === stored ? sent : saved, this.text, "saved draft"));
    }
  }

  /** Resolves once the console has the text, or the attempt has failed. */
  save(): Promise<void> {
    return this.#inTurn(() => this.#saveNow());
  }

  /** Takes in what others published since the draft began. */
  async catchUp({ version, source }: VersionText): Promise<void> {
    const { baseVersion } = this.state;
    const base = baseVersion > 0 ? await this.#read<VersionText>(`/versions/${baseVersion}`) : undefined;
    this.change(mergeTexts(this.text, base?.source ?? "", source, `version ${version}`), version);
  }

  /** Moves on to what the console has now, unless that could be older than a change made here. */
  follow(view: PawprintView): void {
    const isBehind = this.state.status === "none" && !view.draft && view.version > this.state.baseVersion;
    if (isBehind || !this.#isTouched) this.#restart(view);
  }

  async publish(text: string, note: string): Promise<number> {
    this.#isTouched = true;
    await this.save();
    return this.#inTurn(async () => {
      // What was shown may trail a merge, which has moved the base on already.
      if (text !== this.text) throw new Error("The draft has just changed. Look at it again, then publish.");
      const body = { source: text, note, base_version: this.state.baseVersion };
      const { version } = await send<{ version: number }>("PUT", this.#api, body);
      const revision = this.#saved.text === text ? null : this.#saved.revision;
      this.#saved = { text, baseVersion: version, revision };
      this.#set({ baseVersion: version });
      await this.#saveNow();
      return version;
    });
  }

  discard(view: PawprintView): Promise<void> {
    this.#isTouched = true;
    return this.#inTurn(async () => {
      await send("DELETE", `${this.#api}/draft`, { revision: this.#saved.revision });
      this.#restart({ ...view, draft: null });
    });
  }

  get #isDirty(): boolean {
    const { text, baseVersion } = this.#saved;
    return this.text !== text || this.state.baseVersion !== baseVersion || this.#sent !== undefined;
  }

  async #saveNow(): Promise<void> {
    clearTimeout(this.#timer);
    try {
      if (this.#isDirty) await this.#send();
      this.#set(this.#isDirty ? { status: "saving", failure: undefined } : stateOf(this.#saved));
      if (this.#isDirty) this.#saveIn(PAUSE_MS);
    } catch (error) {
      this.#set({ status: "failed", failure: messageOf(error) });
      if (isRefusal(error) && ["unavailable", "internal"].includes(error.code)) this.#saveIn(RETRY_MS);
    }
    this.#keep();
  }

  async #send(): Promise<void> {
    const { text, state } = this;
    const unanswered = this.#sent;
    this.#sent = text;
    this.#keep();
    try {
      const body = { source: text, base_version: state.baseVersion, revision: this.#saved.revision };
      const { revision } = await send<Saved>("PUT", `${this.#api}/draft`, body);
      this.#saved = { text, baseVersion: state.baseVersion, revision };
    } catch (error) {
      if (!isRefusal(error) || error.code !== "stale_draft") throw error;
      await this.#joinStored(unanswered);
    }
    this.#sent = undefined;
  }

  /** The stored draft is from another tab, or from a save of this one whose answer was lost. */
  async #joinStored(unanswered: string | undefined): Promise<void> {
    const { draft } = await this.#read<PawprintView>("");
    if (!draft) return;
    const base = draft.source === unanswered ? unanswered : this.#saved.text;
    this.#saved = { text: draft.source, baseVersion: draft.base_version, revision: draft.revision };
    const merged = mergeTexts(this.text, base, draft.source, "another tab");
    this.change(merged, Math.max(draft.base_version, this.state.baseVersion));
  }

  #restart(view: PawprintView): void {
    this.#saved = storedIn(view);
    this.#sent = undefined;
    this.#show(this.#saved.text);
    this.#set(stateOf(this.#saved));
    this.#keep();
  }

  #read<Answer>(path: string): Promise<Answer> {
    return get<Answer>(this.#api + path, AbortSignal.timeout(READ_MS));
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => undefined);
    return result;
  }

  #saveIn(ms: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => void this.save(), ms);
  }

  #keep(): void {
    const unsaved = { text: this.text, saved: this.#saved.text, sent: this.#sent };
    this.#isBackedUp = this.#backup.keep(this.#isDirty ? unsaved : undefined);
  }

  #show(text: string): void {
    if (text === this.text) return;
    this.text = text;
    for (const listener of this.#listeners.text) listener();
  }

  #set(change: Partial<DraftState>): void {
    const next = { ...this.state, ...change };
    if (JSON.stringify(next) === JSON.stringify(this.state)) return;
    this.state = next;
    for (const listener of this.#listeners.state) listener();
  }

  #listen(to: "text" | "state", listener: () => void): () => void {
    this.#listeners[to].add(listener);
    return () => void this.#listeners[to].delete(listener);
  }
}
