"use client";
import type { ReactNode } from "react";
import { CopyBlock, ShownOnce } from "@/components/ui/copy-block.tsx";
import { useOrigin } from "@/components/ui/use-hydrated.ts";
import { InstallCommand } from "./install-command.tsx";
import { agentSnippet } from "./snippet.ts";

interface ConnectStepsProps {
  apiKey: string | undefined;
  /** Shown in the key's place while there is none. */
  children?: ReactNode;
}

export function ConnectSteps({ apiKey, children }: ConnectStepsProps): ReactNode {
  const origin = useOrigin();
  return (
    <ol className="space-y-6">
      <Step number={1} title="Your project key" hint="An agent can ask with it, but never approve.">
        {apiKey ? <ShownOnce label="key" secret={apiKey} /> : children}
      </Step>
      <Step
        number={2}
        title="Install the SDK"
        hint="In your agent's folder, or an empty one. This console serves it."
      >
        <InstallCommand />
      </Step>
      <Step
        number={3}
        title="Save this as agent.mjs"
        hint="One call runs, one is blocked, and one asks you first."
      >
        <CopyBlock label="snippet" text={agentSnippet(origin, apiKey)} />
      </Step>
      <Step
        number={4}
        title="Run it"
        hint="Its refund appears in your review queue, and waits for your answer."
      >
        <CopyBlock label="run command" text="node agent.mjs" />
      </Step>
    </ol>
  );
}

function Step(props: { number: number; title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <li className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-3 gap-y-2">
      <span
        aria-hidden
        className="grid size-6 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent"
      >
        {props.number}
      </span>
      <div>
        <h2 className="leading-6 font-semibold">{props.title}</h2>
        <p className="text-muted">{props.hint}</p>
      </div>
      <div className="col-span-2 sm:col-span-1 sm:col-start-2">{props.children}</div>
    </li>
  );
}
