// Programs that run other commands, or text.

/**
 * How many operands of its own a wrapper takes before the command, then: `joins` hands the words to a shell; `remote`
 * runs them elsewhere; `appends` adds arguments; `changes` is no read itself; `here` runs in the same shell; `dashes`
 * starts after `--`. With a flag under `unless` it runs nothing, one under `acts` makes it no read, and one under `chdir` gives the folder.
 */
export const WRAPPERS = `
sudo doas: 0 chdir=-D|--chdir unless=-l|-e|--list|--edit
env: 0 chdir=-C|--chdir unless=-S|--split-string
command: 0 here unless=-v|-V
builtin: 0 here
nohup: 0 changes
exec nice ionice time stdbuf setsid unbuffer caffeinate busybox toybox pkexec run0 fakeroot torsocks proxychains
  proxychains4 chronic strace ltrace valgrind sshpass xvfb-run cross-env noglob firejail unshare numactl prlimit
  systemd-inhibit catchsegv winpty: 0
timeout gtimeout chrt taskset gosu su-exec setarch: 1 unless=-p
flock: 1 changes unless=-c|--command
runuser: 0 dashes unless=-c|--command
watch: 0 joins
xargs: 0 appends replace=-I|-J|--replace
parallel: 0 appends joins replace=-I
entr: 0 changes
chroot: 1 remote
nsenter adb.shell: 0 remote joins
wsl: 0 remote joins unless=--unregister|--terminate|-t|--export|--import|--install
systemd-run: 0 changes
ssh: 1 remote joins acts=-F|-L|-R|-D
npx bunx pnpx uvx npm.exec npm.x pnpm.exec pnpm.dlx yarn.dlx yarn.exec bun.x: 0 changes unless=-c|--call
uv.run poetry.run pipenv.run pdm.run hatch.run rye.run pipx.run conda.run bundle.exec rbenv.exec pyenv.exec asdf.exec:
  0 changes chdir=--directory
dotenv mise.exec op.run doppler.run aws-vault.exec: 0 changes dashes
docker.exec podman.exec nerdctl.exec docker.container.exec docker.compose.exec docker-compose.exec: 1 remote
docker.run podman.run nerdctl.run docker.container.run docker.compose.run docker-compose.run: 1 remote changes
kubectl.exec oc.exec lxc.exec incus.exec multipass.exec: 1 remote dashes
git.submodule.foreach: 0 joins remote
git.bisect.run: 0 changes
`;

/**
 * The kind of text that a program runs, then the flags that give it. `line` takes the rest of the line, `first` its
 * first operand, `options` only those flags' values, and `session` its input too. `filter` has code as its first operand,
 * as `sed` and `awk` have in their own languages.
 */
export const INTERPRETERS = `
sh bash zsh dash ksh ash fish csh tcsh mksh: shell
cmd: line /c /k
powershell pwsh: line -c -command
source .: source
trap: first
alias: definitions
su runuser sg script flock at batch sudo doas: session -c --command
ssh: session settings
env: options -S --split-string
npx npm.exec: options -c --call
git: options -x --exec --upload-pack settings
tar gtar bsdtar: options --to-command -I --use-compress-program
rsync: options -e --rsh --rsync-path
rg: options --pre
man bat ag ack: options --pager
psql pgcli: sql -c --command file-f
mysql mariadb mycli: sql -e --execute
sqlite3 duckdb: sql -cmd -c operands
sqlcmd: sql -Q -q file-i
clickhouse-client snowsql cqlsh trino: sql -q -e --query --execute file-f
python python2 python3 pypy pypy3 py: code -c
node nodejs tsx ts-node: code -e -p --eval --print
perl ruby lua luajit rscript osascript julia elixir: code -e -E
php: code -r
mongo mongosh: filter --eval
awk gawk mawk nawk: awk -e --source
sed gsed: sed -e --expression
`;

/** A setting of git or ssh whose value is a command. */
export const COMMAND_SETTING =
  /^(?:alias\.[\w-]+|[\w.-]+\.(?:textconv|command|clean|smudge|program|cmd)|core\.(?:pager|editor|sshcommand|fsmonitor)|pager\.\w+|diff\.external|sequence\.editor|credential\.helper|(?:proxy|local|remote)command)[= ]!?([^]*)/i;

export const COMMAND_VARIABLE =
  /^(?:\w*PAGER|\w*EDITOR|VISUAL|BROWSER|\w+_ASKPASS|GIT_SSH(?:_COMMAND)?|GIT_EXTERNAL_DIFF|PROMPT_COMMAND)$/;
/** The shell reads these, or they are likely to be exported already. */
export const LOADING_VARIABLE =
  /^(?:[A-Z]*(?:PATH|CONFIG)|(?:LD|DYLD|BASH|GIT|XDG|NODE)_(?!ENV$)\w+|BASH_ENV|ENV|HOME|PS\d|LESS\w*|\w+OPT(?:S|IONS)?)$/;
/** Any other variable that a program is given may be one from which it takes options or code. */
export const HARMLESS_VARIABLE =
  /^(?:[A-Za-z]|LC_\w+|LANG(?:UAGE)?|TZ|TERM|COLUMNS|LINES|IFS|CI|DEBUG|NODE_ENV|\w*COLORS?|\w+_(?:PROFILE|REGION)|PG(?:HOST|PORT|USER|PASSWORD|DATABASE))$/;
export const SETS_VARIABLES =
  "read readarray mapfile unset getopts let printf declare typeset local export readonly source .";

/** Calls that delete, start a program, or run more text. */
export const DESTROYING_CODE =
  /\b(?:rmtree|rm_rf?|rm_f|remove_tree|removedirs|unlink(?:Sync)?|rmdir(?:Sync)?|rmSync|truncate(?:Sync)?|subprocess|child_process|popen|shell_exec|passthru|__import__|execSync|spawnSync|rimraf|qx|dropDatabase|delete(?:Many|One))\b|\b(?:os|File|Deno|file)\.(?:remove|delete|kill|exec\w*|spawn\w*)|\.(?:rm|drop)\s*\(|\bdb\.\w+\.remove\(|(?<![.\w])(?:eval|exec)\s*[("'$]|(?<!platform\.)\bsystem\s*[("'$]|from os import|do shell script|\b(?:drop table|delete from)\b/i;

/** These edit their files in place with `-i`, and run what is between backticks. */
export const PERL_LIKE = /^(?:perl|ruby)$/;
