export function codingTemplate(id: string): string {
  return `id: ${JSON.stringify(id)}

# These are Claude Code's tools; rename them for another agent. The rules need to know where the
# project is: "pawly hook claude-code" tells them, and your own code passes context.workspace.
capabilities:
  - { name: Read, description: Read a file, read_only: true }
  - { name: Grep, description: Search the code, read_only: true, expects_secrets: true }
  - { name: Glob, description: Find files by name, read_only: true }
  - { name: Write, description: Create a file, title: "Write {args.file_path}", expects_secrets: true }
  - { name: Edit, description: Change a file, title: "Edit {args.file_path}", expects_secrets: true }
  - { name: Bash, description: Run a shell command, title: "Run {args.command}" }

# The strictest entry that matches a call wins, whatever the order.
boundaries:
  auto:
    - capability: [Read, Grep, Glob, Write, Edit, MultiEdit, NotebookEdit, Bash, BashOutput, KillShell, Monitor]
    - capability: [TodoWrite, "Task*", Agent, Skill, AskUserQuestion, "*PlanMode", "*Worktree", LSP]
    - { capability: "*", when: risk.level == "safe" }
  ask_first:
    # Deleting files is judged by their paths, below.
    - capability: "*"
      when: >-
        risk.commands.exists(c, c.level == "destructive" && !(c.program == "git" && c.subcommand == "rm")
        && !(c.program in ["rm", "rmdir", "unlink", "rimraf", "find", "truncate", ">"]))
      reason: It discards work, can't be undone, or runs text that can't be checked
    - capability: "*"
      when: risk.paths.exists(p, p.access in ["write", "delete"] && !p.inside_project && !p.temporary)
      reason: It changes or deletes something that may be outside the project
    - capability: "*"
      when: risk.paths.exists(p, p.access in ["write", "delete"] && (p.path + "/").contains("/.git/"))
      reason: It changes the repository's own files
    - capability: "*"
      when: risk.paths.exists(p, p.credentials)
      reason: It touches credentials
    - capability: "*"
      when: >-
        risk.paths.exists(p, p.guarded && p.access != "read") || risk.commands.exists(c,
        c.program in ["pawly", "claude"] && c.level != "safe")
      reason: It may change the rules that guard this agent
    - capability: "*"
      when: risk.commands.exists(c, "sudo" in c.via || c.subcommand in ["publish", "deploy"])
      reason: It publishes, or runs as another user

# Source code is full of text that reads like instructions, which is no reason to ask.
protection: { level: open }

# For a call that no entry matches, such as an MCP tool that writes.
default: ask_first
`;
}

export const codingTests = `  - name: deleting inside the project runs
    capability: Bash
    args: { command: rm dist/old.js }
    context: &here { workspace: { project: /home/me/app, cwd: /home/me/app, home: /home/me } }
    expect: allow
  - name: deleting outside it needs a person
    capability: Bash
    args: { command: cd .. && rm -rf other }
    context: *here
    expect: ask
  - name: a force-push needs a person
    capability: Bash
    args: { command: git push -f origin main }
    context: *here
    expect: ask
  - name: reading a key needs a person
    capability: Read
    args: { file_path: /home/me/.ssh/id_ed25519 }
    context: *here
    expect: ask
`;
