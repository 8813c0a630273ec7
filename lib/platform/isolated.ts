import { logFault } from "./log.ts";
import type { Platform } from "./platform.ts";

/** One project's part of a background job. A failure is reported and gives undefined, so the job goes on with the rest. */
export async function isolated<Result>(
  { metrics }: Platform,
  job: string,
  projectId: string,
  work: () => Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    logFault(`${job} failed`, error, { project: projectId });
    metrics?.jobFailures.inc({ job });
    return undefined;
  }
}
