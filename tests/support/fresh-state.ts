import { beforeEach } from "vitest";
import { forgetDefaultMemories } from "../../sdk/src/runtime/local/memory.ts";

// The tests share a process and their agents' ids, so each would inherit the keys and limits of those before it.
beforeEach(forgetDefaultMemories);
