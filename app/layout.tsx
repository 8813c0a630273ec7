import "@fontsource-variable/inter";
import "@fontsource-variable/jetbrains-mono";
import "./globals.css";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { savedTheme } from "./_server/visitor.ts";

export const metadata: Metadata = {
  title: { template: "%s · Pawly", default: "Pawly" },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang="en" data-theme={await savedTheme()}>
      <body className="bg-canvas text-sm text-ink antialiased">{children}</body>
    </html>
  );
}
