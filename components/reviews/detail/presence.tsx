"use client";
import { Eye } from "lucide-react";
import { useEffect, useState, type ReactNode, type RefObject } from "react";
import { send } from "@/components/data/api.ts";
import { projectApi } from "@/components/data/paths.ts";
import { VisibleText } from "@/components/ui/visible-text.tsx";

const EVERY_MS = 3_000;
/** Someone who is only passing through the list isn't looking. */
const FIRST_AFTER_MS = 300;

interface PresenceProps {
  projectId: string;
  actionId: string;
  /** The request's element, which a narrow screen may be hiding. */
  subject: RefObject<HTMLElement | null>;
}

export function Presence({ projectId, actionId, subject }: PresenceProps): ReactNode {
  const [others, setOthers] = useState<string[]>([]);
  useEffect(() => {
    let announced = false;
    const say = (looking: boolean): void => {
      if (!looking && !announced) return;
      announced = looking;
      send<{ others: string[] }>("PUT", projectApi(projectId, "reviews", actionId, "presence"), {
        looking,
      }).then(
        (answer) => setOthers(answer.others),
        () => setOthers([]),
      );
    };
    const tick = (): void => {
      say(!document.hidden && Boolean(subject.current?.offsetParent));
      timer = setTimeout(tick, EVERY_MS);
    };
    let timer = setTimeout(tick, FIRST_AFTER_MS);
    return () => {
      clearTimeout(timer);
      say(false);
    };
  }, [projectId, actionId, subject]);
  return (
    <span role="status" className="flex items-center gap-1 text-accent">
      {others.length > 0 && (
        <>
          <Eye className="size-3.5" />
          <VisibleText text={`${others.join(", ")} ${others.length === 1 ? "is" : "are"} also looking`} />
        </>
      )}
    </span>
  );
}
