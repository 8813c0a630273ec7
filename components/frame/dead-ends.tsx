import { CircleAlert, Compass, Lock } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button-link.tsx";
import { EmptyState } from "@/components/ui/empty-state.tsx";

/** Stands in for the frame where there is no project to show. */
export function Unframed({ children }: { children: ReactNode }): ReactNode {
  return <main className="flex min-h-dvh flex-col">{children}</main>;
}

const HOME = <ButtonLink href="/">Go to the queue</ButtonLink>;

export function NotFound(): ReactNode {
  return (
    <EmptyState icon={Compass} heading="h1" title="There is nothing here" actions={HOME}>
      The link may be mistyped, or lead to a project that you have no access to.
    </EmptyState>
  );
}

export function Forbidden({ message }: { message: string }): ReactNode {
  return (
    <EmptyState icon={Lock} heading="h1" title="Your role can't open this page" actions={HOME}>
      {message}
    </EmptyState>
  );
}

export function Failed({ message, actions = HOME }: { message: string; actions?: ReactNode }): ReactNode {
  return (
    <EmptyState icon={CircleAlert} heading="h1" title="This page could not be shown" actions={actions}>
      {message}
    </EmptyState>
  );
}
