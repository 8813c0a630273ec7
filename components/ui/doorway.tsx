import clsx from "clsx";
import type { ReactNode } from "react";
import { Link } from "./link.tsx";
import { PawMark } from "./paw-mark.tsx";

interface DoorwayProps {
  title: string;
  lead: string;
  wide?: boolean;
  children: ReactNode;
}

/** The frame of the pages that come before the console. */
export function Doorway({ title, lead, wide, children }: DoorwayProps): ReactNode {
  return (
    <main className={clsx("mx-auto px-4 pb-10", wide ? "max-w-3xl pt-10" : "max-w-104 pt-[12vh]")}>
      <div className="mb-6 flex flex-col items-center text-center">
        <PawMark size={40} />
        <h1 className="mt-4 text-xl font-semibold tracking-tight">{title}</h1>
        <p className="mt-1 text-balance wrap-anywhere text-muted">{lead}</p>
      </div>
      <div className="card space-y-6 p-4 shadow-xs sm:p-6">{children}</div>
    </main>
  );
}

/** The way out, under a form. */
export function DoorwayLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <p className="text-center">
      <Link href={href} className="link">
        {children}
      </Link>
    </p>
  );
}
