import NextAuth from "next-auth";
import type { NextRequest } from "next/server";
import { authOptions } from "@/app/_server/auth-options.ts";
import { runningPlatform } from "@/app/_server/visitor.ts";

async function handle(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  return (await NextAuth(
    request,
    context,
    authOptions(await runningPlatform(), request.headers),
  )) as Response;
}

export { handle as GET, handle as POST };
