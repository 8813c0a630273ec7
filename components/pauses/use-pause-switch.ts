import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { useWorkspace } from "@/components/frame/workspace.ts";
import { can } from "@/lib/access/permissions.ts";

/** An agent of null is the whole project. */
type PauseSwitch = (agent: string | null, paused: boolean) => Promise<void>;

/** Undefined for someone who may not use it. */
export function usePauseSwitch(): PauseSwitch | undefined {
  const { project, role, rereadSummary } = useWorkspace();
  if (!can(role, "agents:pause")) return undefined;
  return async (agent, paused) => {
    await send("PUT", projectApi(project.id, "pauses"), { agent, paused });
    rereadSummary();
  };
}
