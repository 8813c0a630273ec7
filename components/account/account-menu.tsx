"use client";
import { LogOut, Monitor, Moon, Sun, UserRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { applyTheme, THEMES, type Theme } from "@/components/data/preferences.ts";
import { MenuLink } from "@/components/frame/menu-link.tsx";
import { Menu, MenuCheck, MenuItem, MenuSeparator } from "@/components/ui/menu.tsx";
import { ErrorNotice } from "@/components/ui/notice.tsx";
import { ProgressBar } from "@/components/ui/progress-bar.tsx";
import { useTask } from "@/components/ui/use-task.ts";
import { signOut } from "./session.ts";

const THEME_CHOICES = {
  system: { label: "System theme", icon: <Monitor className="text-muted" /> },
  light: { label: "Light", icon: <Sun className="text-muted" /> },
  dark: { label: "Dark", icon: <Moon className="text-muted" /> },
};

export function AccountMenu({ email, theme: saved }: { email: string; theme: Theme }): ReactNode {
  const [chosen, setChosen] = useState(saved);
  const { run, busy, error } = useTask();
  const choose = (theme: Theme): void => {
    setChosen(theme);
    applyTheme(theme);
  };
  return (
    <div className="grid min-w-0 gap-2 max-md:max-w-48">
      <ErrorNotice message={error} />
      <Menu
        trigger={
          <button
            aria-label={`Account: ${email}`}
            className="flex h-9 min-w-0 items-center gap-2 rounded-md px-2.5 text-muted hover:bg-hover hover:text-ink"
          >
            <UserRound />
            <span className="truncate max-md:hidden">{email}</span>
          </button>
        }
      >
        <MenuLink href="/account">
          <UserRound className="text-muted" />
          Account
        </MenuLink>
        <MenuSeparator />
        {THEMES.map((theme) => (
          <MenuCheck key={theme} checked={theme === chosen} onSelect={() => choose(theme)}>
            {THEME_CHOICES[theme].icon}
            {THEME_CHOICES[theme].label}
          </MenuCheck>
        ))}
        <MenuSeparator />
        <MenuItem onSelect={() => run(signOut)}>
          <LogOut className="text-muted" />
          Sign out
        </MenuItem>
      </Menu>
      {busy && <ProgressBar />}
    </div>
  );
}
