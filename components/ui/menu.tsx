"use client";
import { Check } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";

const ITEM =
  "flex h-9 cursor-pointer items-center gap-2 rounded px-2 outline-none select-none data-highlighted:bg-hover md:h-8";

interface MenuProps {
  trigger: ReactNode;
  align?: "start" | "end";
  children: ReactNode;
}

export function Menu({ trigger, align = "start", children }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className="card z-30 max-h-(--radix-dropdown-menu-content-available-height) w-56 overflow-y-auto p-1 shadow-lg outline-none"
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function MenuItem(props: ComponentProps<typeof Radix.Item>): ReactNode {
  return <Radix.Item className={ITEM} {...props} />;
}

export function MenuCheck({ children, ...rest }: ComponentProps<typeof Radix.CheckboxItem>): ReactNode {
  return (
    <Radix.CheckboxItem className={ITEM} {...rest}>
      {children}
      <Radix.ItemIndicator className="ml-auto text-accent">
        <Check />
      </Radix.ItemIndicator>
    </Radix.CheckboxItem>
  );
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className="-mx-1 my-1 border-t" />;
}
