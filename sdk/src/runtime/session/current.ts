import { AsyncLocalStorage } from "node:async_hooks";
import type { Transaction } from "./transaction.ts";

/** The innermost session of the code that is running. It costs nothing until a first session begins. */
export const sessions = new AsyncLocalStorage<Transaction | undefined>();
