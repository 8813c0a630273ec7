const SLICE_MS = 10;

/** Returns a check for between the steps of long work, which lets everything else run once a slice is over. */
export function pacer(): () => Promise<void> | undefined {
  let began = performance.now();
  const pause = async (): Promise<void> => {
    await new Promise(setImmediate);
    began = performance.now();
  };
  return () => (performance.now() - began < SLICE_MS ? undefined : pause());
}
