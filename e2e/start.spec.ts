// `npm start` itself. It needs no browser, but it does need the build that these tests have.
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { scratchFolder, startProcess } from "./support/processes.ts";

test.skip(process.platform === "win32", "It sends signals.");

test("npm start prints one link, refuses a second start, and stops with npm", async () => {
  const folder = scratchFolder();
  const started = [];
  const start = (env = {}) => {
    const settings = {
      PORT: "0",
      PAWLY_DATA_DIR: join(folder.path, "data"),
      DATABASE_URL: "",
      PAWLY_URL: "",
      ...env,
    };
    started.push(startProcess("npm", ["start"], { cwd: join(import.meta.dirname, ".."), env: settings }));
    return started.at(-1);
  };
  try {
    const first = start();
    const link = new URL(await first.printed(/http:\S+(?=\n)/));
    expect(first.output().match(/https?:/g)).toHaveLength(1);
    expect(first.output()).not.toMatch(/Installing|Building/);
    expect((await fetch(link)).status).toBe(200);

    const sameFolder = start();
    const samePort = start({ PORT: link.port, PAWLY_DATA_DIR: join(folder.path, "other") });
    expect([await sameFolder.exited, await samePort.exited]).toEqual([1, 1]);
    expect(sameFolder.output()).toContain("another Pawly console is already running");
    expect(samePort.output()).toContain(`Port ${link.port} is already in use`);

    expect(await first.kill("SIGTERM")).toBe(0);
    const second = start({ PORT: link.port });
    expect(await second.printed(/http:\S+(?=\n)/)).toBe(link.href);
    // Its output closes only when the console has ended too.
    await second.kill("SIGKILL");
    await expect(fetch(link)).rejects.toThrow();
  } finally {
    await Promise.all(started.map((each) => each.kill("SIGTERM")));
    folder.remove();
  }
});
