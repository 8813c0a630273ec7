import NextAuth from "next-auth";
import type { NextRequest } from "next/server";
import { authOptions } from "@/app/_server/auth-options.ts";
import { withSmallForm } from "@/app/_server/small-form.ts";
import { runningPlatform } from "@/app/_server/visitor.ts";

async function handle(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  const checked = await withSmallForm(request);
  if (checked instanceof Response) return checked;
  return (await NextAuth(
    checked,
    context,
    authOptions(await runningPlatform(), request.headers),
  )) as Response;
}

export { handle as GET, handle as POST };
