export function codingTemplate(id: string): string {
  return `id: ${JSON.stringify(id)}

# What the agent may ask for.
capabilities:
  - { name: read_file, description: Read a file, read_only: true }
  - { name: search_code, description: Search the code, read_only: true }
  - name: write_file
    description: Create or change a file
    title: "Write {args.path}"
  - name: run_command
    description: Run a shell command
    title: "Run {args.command}"

# The strictest entry that matches a call wins, whatever the order.
boundaries:
  auto:
    - read_file
    - search_code
  ask_first:
    - write_file
    - run_command
  never:
    - force_push

# For a call that no entry matches.
default: ask_first
`;
}

export const codingTests = `  - name: reading runs
    capability: read_file
    args: { path: README.md }
    expect: allow
  - name: a command needs a person
    capability: run_command
    args: { command: npm publish }
    expect: ask
`;
