const TICK_MS = 500;

/**
 * A timeout that counts only time in which this process could have listened. A skill that blocks the event
 * loop, as `execSync` does, must not make a console that answered long ago look silent. Returns how to cancel.
 */
export function afterListening(ms: number, then: () => void): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    const tick = Math.min(left, TICK_MS);
    // The last step lets what has arrived be read first.
    timer = setTimeout(() => (left > 0 ? wait(left - tick) : then()), tick).unref();
  };
  wait(ms);
  return () => clearTimeout(timer);
}
