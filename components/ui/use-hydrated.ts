import { useSyncExternalStore } from "react";

const never = () => (): void => {};

/** False on the server, and until the page's scripts have taken over. */
export function useHydrated(): boolean {
  return useSyncExternalStore(
    never,
    () => true,
    () => false,
  );
}

/** Empty until then. Behind a proxy, only the browser knows the address by which the console is reached. */
export function useOrigin(): string {
  return useHydrated() ? location.origin : "";
}
