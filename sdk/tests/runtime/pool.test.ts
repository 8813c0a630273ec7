import { setImmediate as tick } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { Pool } from "../../src/runtime/pool.ts";

async function collectGarbage() {
  setFlagsFromString("--expose-gc");
  await tick();
  runInNewContext("gc")();
}

test("a value that is never released stays while it works, and goes once it is idle", async () => {
  const pool = new Pool();
  const atWork = [];
  let made = 0;
  const make = () => (made++, atWork.push({}), { workers: [...atWork], close() {} });
  const borrow = () => void pool.borrow(["settings"], make);
  borrow();
  await collectGarbage();
  borrow();
  expect(made).toBe(1);
  atWork.length = 0;
  await collectGarbage();
  borrow();
  expect(made).toBe(2);
});
