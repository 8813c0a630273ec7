export const THEME_COOKIE = "pawly.theme";
export const PROJECT_COOKIE = "pawly.project";

const YEAR_SECONDS = 365 * 24 * 60 * 60;

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export function themeNamed(name: string | undefined): Theme {
  return THEMES.find((theme) => theme === name) ?? "system";
}

/** In a cookie, so that the server's first answer already follows it. */
export function remember(cookie: string, value: string): void {
  document.cookie = `${cookie}=${value}; path=/; max-age=${YEAR_SECONDS}; samesite=lax`;
}

export function applyTheme(theme: Theme): void {
  remember(THEME_COOKIE, theme);
  document.documentElement.dataset.theme = theme;
}
