import { expect, test } from "vitest";
import { readConfig } from "@/lib/platform/config.ts";

test("by default the console listens on loopback, and an empty variable counts as unset", () => {
  expect(readConfig({ PORT: "", DATABASE_URL: " " })).toMatchObject({
    port: 3000,
    host: "127.0.0.1",
    databaseUrl: undefined,
  });
});

test("a closing slash in PAWLY_URL is dropped", () => {
  expect(readConfig({ PAWLY_URL: "https://pawly.example/" }).publicUrl).toBe("https://pawly.example");
});

test.each([
  [{ PORT: "http" }, "PORT must be a whole number"],
  [{ PORT: "70000" }, "PORT must be a whole number"],
  [{ PAWLY_URL: "pawly.example" }, "PAWLY_URL must start with http"],
  [{ PAWLY_URL: "https://example.com/pawly" }, "PAWLY_URL must have no path"],
  [{ DATABASE_URL: "mysql://db" }, "DATABASE_URL must start with postgresql://"],
  [{ DATABASE_URL: "postgres://db" }, "PAWLY_SECRET is required"],
  [{ PAWLY_TRUSTED_PROXIES: "proxy.example" }, "PAWLY_TRUSTED_PROXIES takes addresses and ranges"],
  [{ PAWLY_SECRET: "short" }, "PAWLY_SECRET must have at least"],
  [{ PAWLY_OIDC_ISSUER: "https://sso.example" }, "needs all three"],
  [{ PAWLY_OIDC_ISSUER: "http://localhost.example" }, "PAWLY_OIDC_ISSUER must start with https://"],
])("%j is refused with its cause", (env, cause) => {
  expect(() => readConfig(env)).toThrow(cause);
});
