import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { buttonClass, type ButtonLook } from "@/components/ui/button.tsx";

interface DownloadLinkProps {
  href: string;
  /** By default, the one that the server gives. */
  filename?: string;
  look?: ButtonLook;
  children: ReactNode;
}

/** A plain link, so that the browser streams the file to disk and shows its progress. */
export function DownloadLink({ href, filename = "", look, children }: DownloadLinkProps): ReactNode {
  return (
    <a href={href} download={filename} className={buttonClass(look)}>
      <Download />
      {children}
    </a>
  );
}
