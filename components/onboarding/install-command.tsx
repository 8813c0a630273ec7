"use client";

import type { ReactNode } from "react";
import { CopyBlock } from "@/components/ui/copy-block.tsx";
import { useOrigin } from "@/components/ui/use-hydrated.ts";
import { SDK_PATH } from "@/lib/platform/release.ts";

export function InstallCommand(): ReactNode {
  return <CopyBlock label="install command" text={`npm install ${useOrigin()}${SDK_PATH}`} />;
}
