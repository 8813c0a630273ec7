import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Loading the console and compiling its database anew for each file would take longer than the tests.
    isolate: false,
    setupFiles: "tests/support/fresh-state.ts",
    restoreMocks: true,
    unstubEnvs: true,
    // Much of a test's time is spent waiting, so two cores have room for two.
    maxWorkers: Math.max(2, Math.min(availableParallelism() - 1, 6)),
    projects: [
      {
        extends: true,
        test: {
          name: "unit",
          include: ["sdk/tests/**/*.test.ts", "tests/unit/**/*.test.ts"],
          testTimeout: 30_000,
        },
      },
      {
        extends: true,
        test: {
          name: "integration",
          include: ["tests/integration/**/*.test.ts"],
          globalSetup: "tests/support/global-setup.ts",
          testTimeout: 60_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 15_000, interval: 25 } },
        },
      },
    ],
  },
});
