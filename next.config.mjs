/** @type {import("next").NextConfig} */
export default {
  poweredByHeader: false,
  // Otherwise `npm run dev` writes an AGENTS.md into the checkout.
  agentRules: false,
  // The printed link has this host. In development Next trusts only localhost, and no script would start.
  allowedDevOrigins: ["127.0.0.1"],
  // `npm run typecheck` does this; a user's first start needn't wait for it.
  typescript: { ignoreBuildErrors: true },
  // Next would otherwise stream the title apart from its page, and the tab would lose it while a page refreshes.
  htmlLimitedBots: /.*/,
  turbopack: { root: import.meta.dirname },
};
