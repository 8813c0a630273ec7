"use client";
import { WifiOff } from "lucide-react";
import { useSyncExternalStore, type ReactNode } from "react";
import { isConnected, onNews } from "./news.ts";

export function ConnectionBanner(): ReactNode {
  const connected = useSyncExternalStore(onNews, isConnected, () => true);
  return (
    <div role="status">
      {!connected && (
        <p className="flex items-center gap-2 border-b bg-warn-soft px-4 py-2 text-warn md:px-5">
          <WifiOff />
          Disconnected from the console, so this page may be out of date. Reconnecting…
        </p>
      )}
    </div>
  );
}
