// Version control, the languages' package managers, and build tools. shell/rules.ts gives the notation.

export const DEVELOPMENT = String.raw`
git yadm: S fetch --dry-run, clean|push|rm|mv|add|prune -n|--dry-run !--no-dry-run, * $ --help, remote|worktree prune -n|--dry-run;
  D push -f|--force|--force-with-lease|--force-if-includes|-d|--delete|--mirror|--prune, push /^[+:].|\.push=\+|\.mirror=/, push * * * /^\ufffd$/,
  reset --merge, --hard, clean, checkout -f|--force|--ours|--theirs|-B|-p, checkout /^(--|\.|\.\/.*|.*\*.*)$/,
  checkout * * !-b|-t|--track|--orphan, checkout /\.[a-z]{1,4}$/ !/\d\.x$/ !-b, switch -f|--force|--discard-changes|--force-create,
  restore !--staged|-S, restore -W|--worktree, branch -D|-M, branch -d|--delete -f|--force, branch -d|--delete -r,
  tag -d|--delete, stash drop|clear,
  stash -a|--all|-u|--include-untracked !list|show, reflog expire|delete|drop, gc --prune, rm !--cached, update-ref -d,
  filter-branch|filter-repo|prune|obliterate|clear|clear-soft|delete-branch|delete-tag|delete-submodule,
  delete-merged-branches|delete-squashed-branches|reset-file, worktree remove|prune, submodule deinit,
  notes remove|prune, lfs prune, read-tree --reset -u, checkout-index -f, annex drop|dropunused;
  C -c /^(?!color\.|core\.(quotepath|pager)|safe\.|log\.|diff\.[a-z]*prefix)[\w.-]+\.\w+=/, --ext-diff|--lost-found|--config-env,
  help -w|--web, reflog write, ls-remote -u, --output|-O|--open-files-in-pager, config --unset|--unset-all|--add|--edit|--replace-all|--remove-section|-e,
  config set|unset|edit, branch -d|--delete|-m|-u|--move|--copy|--set-upstream-to|--unset-upstream;
  S $, status|log|diff|show|blame|annotate|grep|shortlog|describe|whatchanged|help|version|cherry|range-diff|show-branch,
  ls-files|ls-tree|ls-remote|cat-file|rev-parse|rev-list|name-rev|merge-base|for-each-ref|show-ref|count-objects|var,
  check-ignore|check-attr|check-mailmap|check-ref-format|diff-tree|diff-files|diff-index|verify-commit|verify-tag,
  verify-pack|fsck|reflog|summary|effort|authors|count, branch|tag|remote|submodule|notes $,
  branch|tag -l|--list|--contains|--merged|--no-merged|--points-at, remote show|get-url, config * $, config get,
  config -l|--list|--get|--get-all|--get-regexp, stash|worktree|notes|sparse-checkout list|show, symbolic-ref * $ !-d,
  submodule|lfs status|summary|ls-files|env, bisect log, apply --check|--stat !--apply, bundle verify, hash-object !-w;
  C
hg sl: D strip|rollback|revert, update|up -C|--clean; S st|heads|branches|tags|id|annotate|incoming|outgoing|paths; V
svn: D revert; S st|praise|proplist|propget; V
npm pnpm yarn bun: S $ -v, run $, root|prefix|bin|fund|query|ls|list|view|info|why|outdated|help|whoami, config get|list|ls;
  D run|run-script /(^|:)(drop|destroy|wipe|nuke|purge|teardown)(:|$)|^db:reset$/, cache|store clean|clear|rm|prune;
  C run|run-script|test|t|start|ci|i|uninstall|un|remove|rm|prune|clean|lint|check|watch|preview|dev|typecheck,
  version *, jest|vitest|mocha|playwright, /^(test|lint|build):/;
  S audit $ !--fix, search|explain|show|doctor|ping, pm|workspaces|store|cache|org|owner|team|token|dist-tag ls|list|path|dir,
  install|update|dedupe|publish|unpublish|pack --dry-run; U
dotnet flutter swift: C clean|watch, package clean; V
pip pip3 uv poetry pipenv pdm hatch rye composer bundle deno: C uninstall|remove|run|task, pip uninstall, version *;
  D --rm; V
cargo: S fmt --check; C remove|rm|check|clippy|run|test|bench|clean|doc; V
go: D clean -modcache|-cache; C env -w|-u, get|run|test|clean|mod|generate|tool !~graph|why|verify; S env|doc|vet; V
make gmake just ninja mvn mvnw gradle gradlew ant sbt bazel cmake meson lein xcodebuild: S --dry-run|--just-print|--list $,
  tasks|dependencies|dependency:tree|query|help $; D /(^|[:_-])(destroy|drop|wipe|nuke|purge|teardown|uninstall|distclean|mrproper|expunge)([:_-]|$)/; C
pawly: S validate|decide|test|report|verify|help; C
tsc: C --generateTrace|--incremental; S --noEmit|-v|--showConfig; C
eslint stylelint markdownlint golangci-lint tflint: C --fix|--init|-o|--cache, cache; S
prettier gofmt shfmt: C -w|--write; S
black isort rustfmt: S --check|--diff|--check-only; C
ruff biome: C --fix|--write|--apply|--add-noqa|-o, clean; S check|lint, --check|--diff; C
`;
