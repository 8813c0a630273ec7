"use client";
import NextLink, { useLinkStatus } from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { ProgressBar } from "./progress-bar.tsx";

/** Shows progress while its page loads. Nothing is prefetched, since every page is read afresh. */
export function Link({ children, ...rest }: ComponentProps<typeof NextLink>): ReactNode {
  return (
    <NextLink prefetch={false} {...rest}>
      {children}
      <LinkProgress />
    </NextLink>
  );
}

function LinkProgress(): ReactNode {
  return useLinkStatus().pending && <ProgressBar />;
}
