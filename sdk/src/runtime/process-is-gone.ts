/** The signal 0 is never delivered: it only asks whether this host has such a process. */
export function processIsGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}
