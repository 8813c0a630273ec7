import type { Digest } from "../action/identity.ts";
import { OpenCalls } from "./open-calls.ts";
import { Originals } from "./originals.ts";

/** What only this process knows of the calls that wait. Gates that share their actions share this too. */
export class GateMemory {
  readonly originals = new Originals();
  readonly open: OpenCalls;

  constructor(digest: Digest) {
    this.open = new OpenCalls(digest);
  }

  forgetSecrets(): void {
    this.originals.clear();
    this.open.unanswered.clear();
  }
}
