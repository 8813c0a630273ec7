import clsx from "clsx";
import type { ComponentProps, ReactNode } from "react";
import { buttonClass, type ButtonLook } from "./button.tsx";
import { Link } from "./link.tsx";

export function ButtonLink({
  look,
  className,
  ...link
}: ComponentProps<typeof Link> & { look?: ButtonLook }): ReactNode {
  return <Link className={clsx(buttonClass(look), className)} {...link} />;
}
