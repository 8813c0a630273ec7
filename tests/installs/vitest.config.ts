import { join } from "node:path";
import { defineConfig } from "vitest/config";

// Apart from `npm test`, since these tests ask the registry for packages, and one builds the console anew.
export default defineConfig({
  resolve: { alias: { "@": join(import.meta.dirname, "../..") } },
  test: {
    root: import.meta.dirname,
    // So that neither waits for the other's installs.
    maxWorkers: 2,
    // In `.ci/run` an install gets little time until the other tests have ended.
    testTimeout: 1_600_000,
    hookTimeout: 1_600_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
});
