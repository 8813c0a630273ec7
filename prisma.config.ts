import { defineConfig } from "prisma/config";

// The address is only for `prisma migrate diff`; the console applies migrations itself.
export default defineConfig({
  schema: "prisma",
  datasource: { url: process.env.DATABASE_URL ?? "" },
});
