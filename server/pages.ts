import type { Server } from "node:http";
import next from "next";
import { PEER_HEADER } from "@/lib/access/throttle.ts";
import { peerOf } from "@/lib/http/peer.ts";
import type { Handler } from "@/lib/http/router.ts";
import { consoleUrl, sharePlatformWithPages, type Platform } from "@/lib/platform/platform.ts";
import { setSecurityHeaders } from "./security-headers.ts";

/** Next serves the pages, and next-auth's routes. */
export async function servePages(platform: Platform, httpServer: Server, dev: boolean): Promise<Handler> {
  sharePlatformWithPages(platform);
  process.env.NEXTAUTH_URL = consoleUrl(platform);
  const app = next({ dir: platform.root, dev, httpServer });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    setSecurityHeaders(platform.config, request, response, dev);
    request.headers[PEER_HEADER] = peerOf(platform.config, request);
    return handle(request, response);
  };
}
