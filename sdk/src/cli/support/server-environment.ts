/** What a terminal, a desktop or a client sets anew each time that it starts. */
const OF_THE_SESSION =
  /^(?:_|SHLVL|OLDPWD|COLUMNS|LINES|STY|DISPLAY|XAUTHORITY|WINDOWID|GPG_TTY|INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|SESSION_MANAGER|WSL_INTEROP|STARSHIP_SESSION_KEY|SECURITYSESSIONID|LaunchInstanceID|SSH_(?:AUTH_SOCK|AGENT_PID|CLIENT|CONNECTION|TTY)|CLAUDE_CODE_(?:SSE_PORT|SESSION_ID)|(?:I?TERM|TMUX|WT|KITTY|WEZTERM|ALACRITTY|KONSOLE|ZELLIJ|GNOME_TERMINAL|VSCODE|XDG_SESSION|DBUS_SESSION|XPC)(?:_\w+)?)$/;

/** What an MCP server inherits. With Pawly's keys, it could ask and report in the agent's name. */
export function serverEnvironment(): NodeJS.ProcessEnv {
  const variables = Object.entries(process.env).filter(([name]) => !/^PAWLY_/i.test(name));
  return Object.fromEntries(variables) as NodeJS.ProcessEnv;
}

/** The part of that which may choose its database or account, in a fixed order. */
export function serverSettings(): string[] {
  return Object.entries(serverEnvironment())
    .flatMap(([name, value]) => (OF_THE_SESSION.test(name) ? [] : `${name}=${value}`))
    .sort();
}
