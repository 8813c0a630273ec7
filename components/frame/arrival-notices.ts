import { useEffect, useRef } from "react";
import { queuePath } from "@/components/data/paths.ts";
import { pause } from "@/components/live/pause.ts";
import { counted } from "@/components/ui/counted.ts";
import type { ProjectView } from "@/lib/projects/projects.ts";

const SETTING = "pawly.notifications";
const BURST_MS = 30_000;

export function wantsNotices(): boolean {
  return window.Notification?.permission === "granted" && localStorage.getItem(SETTING) === "on";
}

/** Throws, in words to be shown, if the browser won't allow them. */
export async function setNotices(wanted: boolean): Promise<void> {
  if (!wanted) return localStorage.removeItem(SETTING);
  if (!isSecureContext || !window.Notification)
    throw new Error("This browser offers no notifications here. They need https or localhost.");
  if ((await Notification.requestPermission()) !== "granted")
    throw new Error("The browser blocks notifications from this site. Allow them in its site settings.");
  localStorage.setItem(SETTING, "on");
}

/** Only a count is shown: an agent's words don't belong on a locked screen. */
function notify(project: ProjectView, waiting: number): void {
  const body = `${counted(waiting, "request")} for you in ${project.name}`;
  const notice = new Notification("Pawly", { body, icon: "/icon.svg" });
  notice.onclick = () => {
    focus();
    if (!location.pathname.startsWith(queuePath(project.id, {})))
      location.assign(queuePath(project.id, { mine: "true" }));
  };
}

export function useArrivalNotices(project: ProjectView, waiting: number): void {
  const before = useRef(waiting);
  useEffect(() => {
    const rose = waiting > before.current;
    before.current = waiting;
    if (!rose || document.hasFocus() || !wantsNotices()) return;
    // The first tab to take the lock speaks for them all, and holds it for the rest of the burst.
    navigator.locks
      .request(`${SETTING} ${project.id}`, { ifAvailable: true }, async (lock) => {
        if (!lock) return;
        notify(project, waiting);
        await pause(BURST_MS);
      })
      // Some phones grant the permission, and then refuse a notification that comes from a page.
      .catch(() => setNotices(false));
  }, [project, waiting]);
}
