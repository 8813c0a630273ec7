type Duty = (stop: AbortSignal) => Promise<void>;

/** Runs the duty in one of this console's tabs at a time. When that tab goes, another takes over. */
export function inOneTab(name: string, duty: Duty): void {
  // Browsers offer locks only on https and localhost.
  if (navigator.locks) void navigator.locks.request(name, () => duty(new AbortController().signal));
  else inLatestTab(name, duty);
}

/** The tab that was last opened or focused claims the duty, so a holder that crashed is soon replaced too. */
function inLatestTab(name: string, duty: Duty): void {
  const channel = new BroadcastChannel(`${name} claims`);
  let held: { since: number; stopper: AbortController } | undefined;
  const claim = (): void => {
    if (held) return;
    // The fraction parts claims made in the same millisecond.
    held = { since: Date.now() + Math.random(), stopper: new AbortController() };
    channel.postMessage(held.since);
    void duty(held.stopper.signal);
  };
  const release = (): void => {
    held?.stopper.abort();
    held = undefined;
  };
  channel.onmessage = ({ data }: MessageEvent<number | "vacant">) => {
    if (data === "vacant") claim();
    else if (held && data > held.since) release();
  };
  addEventListener("focus", claim);
  addEventListener("pageshow", claim);
  addEventListener("pagehide", () => {
    if (held) channel.postMessage("vacant");
    release();
  });
  claim();
}
