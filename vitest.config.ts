import { defineConfig } from "vitest/config";

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    projects: [
      { extends: true, test: { name: "unit", include: ["sdk/tests/**/*.test.ts", "tests/unit/**/*.test.ts"] } },
    ],
  },
});
