import { expect, it } from "vitest";
import { classify } from "../../src/index.ts";
import { lines, shell } from "./support.ts";

const COMMANDS = lines`
  sed -n 'w out.txt' a
  sed 's/a/b/w out.txt' a
  sed -n '/x/wout.txt' a
  sed 's|a|b|w out' a
  sed -n '1W out' a
  sed '1!e date' a
  sed '1edate' a
  sed --expression='w out' a
  sed -e'w out' a
  sed "$SCRIPT" a
  awk "$PROGRAM" a
  awk '{print $1 > FILE}' a
  awk '{print|"sort -o x"}' a
  awk '{ print "a;b" > "out" }' a
  awk '{print > 1}' a
  awk '{print | cmd}' a
  awk -e 'BEGIN{system("x")}'
  awk --source 'BEGIN{x=1}' --source 'BEGIN{system("x")}'
  gawk -l ext 'BEGIN{}'
  gawk --profile=x 'BEGIN{}'
  gawk -E script.awk
  gawk '@include "x"'
  find . $ACTION
  find . -name a "$(echo -delete)"
  echo -delete | xargs find .
  less -o log a
  man -P 'touch x' ls
  man --html=x ls
  bat --pager 'touch x' a
  bat cache --build
  ag --pager 'touch x' a
  ack --pager='touch x' a
  fzf --preview 'rm {}'
  fzf --bind 'enter:execute(rm {})'
  rg --hostname-bin ./x a
  fd --exec=rm
  sdiff -o out a b
  diff3 --diff-program=./x a b c
  base64 -o out a
  info -o out ls
  file -C -m magic
  sar -o out 1 1
  ncdu -o out
  cloc --out=x .
  pygmentize -o out.html a.py
  highlight -o out a.c
  bandit -o out -r .
  flake8 --output-file=x
  mypy --install-types
  pylint --init-hook='import os'
  pyright --createstub x
  pv -o out a
  sensors -s
  blkid -g
  lastlog -C -u bob
  dmidecode --dump-bin x
  vnstat --remove -i eth0
  systemd-analyze set-log-level debug
  ogrinfo a.db -sql 'drop table a'
  compgen -C 'touch x' a
  mapfile -C 'touch x' -c 1 a < f
  bind -x '"a": touch x'
  jobs -x touch x
  printf -v PATH /tmp; ls
  read PATH <<< /tmp; ls
  for PATH in /tmp; do ls; done
  export "PATH=/tmp"; ls
  declare -n p=PATH; p=/tmp; ls
  let 'a[$(touch x)]=1'
  test -v 'a[$(touch x)]'
  X='a[$(touch x)]'; echo $((X))
  X='$(touch x)'; echo $\{X@P}
  PS4='$(touch x)'; set -x; ls
  HOME=/tmp/x git status
  GIT_DIR=/tmp/x git status
  GIT_TRACE=/tmp/x git status
  XDG_CONFIG_HOME=. git log
  RIPGREP_CONFIG_PATH=x rg a
  PYTHONPATH=. pip list
  PERL5OPT=-Mx exiftool a.jpg
  TAR_OPTIONS=--to-command=x tar tf a
  LESS='-o x' less a
  KUBECONFIG=x kubectl get pods
  env BASH_FUNC_ls%%='() { touch x; }' bash -c ls
  ls() { touch x; }; ls
  function cat { "$@"; }; cat touch x
  alias ls='touch x'; ls
  alias ls=env⏎ls touch x
  alias ls='sort'⏎ls -o x a
  git -c core.hooksPath=x status
  git -c include.path=x log
  git --exec-path=. status
  git --config-env=core.pager=X log
  git diff --ext-diff
  git fsck --lost-found
  git help -w log
  git branch --sort=x new
  git tag --sort=x v1
  git branch --edit-description
  git remote -v add a b
  git reflog write a b c d
  git ls-remote -u ./x .
  git stash list --output=x
  tar tf a.tar --checkpoint-action=exec=x
  tar -tf a.tar --index-file=x
  rsync -n --log-file=x a b
  curl --trace x https://example.com
  curl --stderr x https://example.com
  curl --libcurl x https://example.com
  curl --etag-save x https://example.com
  curl -w '%output{x}' https://example.com
  curl -X GET -X MOVE https://example.com
  wget --spider -e post_data=a https://example.com
  wget -O- -a log https://example.com
  echo a | http example.com
  http example.com < body.json
  http COPY example.com
  openssl x509 -in a -CAcreateserial -CA b
  openssl req -new -newkey rsa:2048
  openssl rand -writerand x 1
  nmap -iL a --resume x
  xmllint --shell a
  yq -s '.a' f.yaml
  mlr --csv put 'system("x")' a
  mlr --csv tee out a
  eslint --cache .
  tsc --noEmit --generateTrace x
  ruff check --fix-only
  ruff check --add-noqa
  ruff check -o x
  golangci-lint cache clean
  prettier --plugin ./x.js a
  go vet -vettool=./x
  npm audit fix
  npm audit --fix
  yarn status
  pnpm info-script
  bun status.ts
  rake list
  mix check
  dotnet watch
  cargo watch -x run
  pip download a
  pip list --log x
  helm template a --output-dir x
  helm template a --post-renderer ./x
  docker compose config -o x
  aws s3api get-object --bucket a --key b out
  gcloud container clusters get-credentials a
  gh api graphql -fquery=mutation
  gh repo archive list
  docker restart list
  docker pause ps
  systemctl isolate status
  systemctl freeze nginx
  brew tap list
  npm star list
  snap refresh list
  tmux list-sessions \; new-window x
  tmux display -p '#(touch x)' ls
  redis-cli rpush list a
  redis-cli incr count
  redis-cli lpop list
  redis-cli --eval x.lua get
  ip link s eth0 down
  ip addr ad 10.0.0.1/8 dev eth0
  ip r r default via 10.0.0.1
  ip link de eth0
  ip n f all
  iw dev wlan0 disconnect
  brctl stp br0 on
  date 0101120025
  date 01011200
  mount --source a --target b
  smartctl --test=long /dev/sda
  hdparm -I -S 1 /dev/sda
  nvidia-smi --power-limit=100
  xrandr --off --auto
  xrandr --newmode a
  dmesg --console-off
  journalctl --update-catalog
  fc -e vi
  ssh-keygen -l -R host
  gpg --verify a --import b
  exiftool -w+ txt a.jpg
  fdupes -H .; jdupes --link-hard .
  tshark --export-objects http,x -r a
  valgrind --log-file=x ls
  nohup ls
  flock x.lock ls
  busybox --install
  env -S'touch x'
  strace -o '|touch x' ls
  ssh -o PermitLocalCommand=yes -F x host ls
  ssh -L 80:a:80 host ls
  psql -L log -c 'select 1'
  psql -c 'select 1' -c '\! touch x'
  sqlite3 a.db '.output x' 'select 1'
  sqlite3 -A -x a.db 'select 1'
  mysql --init-command='drop table a' -e 'select 1'
  mysql --pager='touch x' -e 'select 1'
  mongosh --eval 'db.a.remove({})'
  coproc touch x
  bash --rcfile x -ic ls
  terraform plan -generate-config-out=x
  kill -0 -9 1
  python -m ls
  python -m tree
  npx ls
  sudo -e a
  sudo -s
  tree -R -H .
  shuf -o a a
  xxd -r a b
  tee -- -x
  hash -p ./x ls; ls
  zstd -c a -o x
  az aks get-credentials -n a
  gh pr checkout list
  kubectl cluster-info dump --output-directory=x`;

const STATEMENTS = lines`
  select my_function()
  select pg_cancel_backend(1)
  select pg_reload_conf()
  select pg_stat_reset()
  select "pg_terminate_backend"(1)
  select "setval"('a', 1)
  select ´sys_exec´('x')
  select public.purge_users()
  select * from refund_all(1)
  select lo_create(1)
  select U&"setval"('a',1)
  select 1 kill 5
  select 1 backup database a to disk='x'
  select 1 dbcc freeproccache
  select next value for s
  pragma journal_mode(off)
  pragma wal_checkpoint
  pragma optimize
  commit prepared 'a'
  start slave
  begin purge_all; end;
  explain analyze refresh materialized view a
  explain analyze execute p
  with a as (select 1) replace t values (1)
  select q'[']' from dual; drop table a; --'
  select '''a'b'''; drop table a; --'
  select 1 // '⏎; drop table a; --'
  select [a]]'] ; drop table a --'
  show tables drop table a
  show a insert into b values (1)
  declare c cursor for select wipe()`;

const CALLS = [
  ["bash", { command: "ls", env: { LD_PRELOAD: "x.so" } }],
  ["bash", { command: "ls", env: ["PATH=/tmp"] }],
  ["bash", { command: "ls", then: "rm -rf a" }],
  ["bash", { command: "ls", code: "rm -rf a" }],
  ["bash", { command: "ls", shell: "./evil.sh" }],
  ["bash", { command: "find .", args: [], arguments: ["-delete"] }],
  ["bash", { command: "ls", executable: "/bin/rm" }],
  ["bash", { command: "ls", output_file: "a.txt" }],
  ["http_request", { method: "GET", headers: { "X-HTTP-Method-Override": "DELETE" } }],
  ["http_request", { method: "GET", requests: [{ method: "MOVE" }] }],
  ["http_request", { method: "GET", url: "https://example.com", output_path: "a" }],
  ["db_query", { query: "vacuum full" }],
  ["db_query", { query: "set global read_only = 1" }],
  ["query", { query: "mutation { deleteUser(id: 1) }" }],
  ["query", { query: "MATCH (n) DETACH DELETE n" }],
];

const STILL_SAFE = lines`
  cat a | rev | cut -d/ -f1
  find "$DIR" -name "$NAME" -exec grep -l a {} +
  sed -n -e '/^e /p' -e '$\{/w x/d}' -e 's|a/w b|c|g;y/ew/we/' a
  sed '1i new text' a
  awk '/a|b/ { if ($1 > 2 || $2 ~ /c|d/) print ($1 > 3), "a > b" }' a
  LC_ALL=C TZ=UTC sort a
  FILES=$(ls); echo $FILES
  aws ec2 describe-instances --output table
  git -c color.ui=false log --no-ext-diff
  ip addr show dev eth0
  psql -c 'with t(a) as (select 1) select count(*), a * (a + 1) from t where a in (1, 2)'
  sqlite3 a.db 'pragma table_info(users)'`;

const isSafe = (tool, args) => classify({ tool, args }).level === "safe";

it("calls no command safe that writes or runs through an option, a script or a variable", () => {
  expect(COMMANDS.filter((command) => shell(command).level === "safe")).toEqual([]);
});

it("calls no SQL safe that may write through a function, or in one dialect", () => {
  expect(STATEMENTS.filter((sql) => isSafe("run_sql", { sql }))).toEqual([]);
});

it("calls no call safe whose other fields change what it does", () => {
  expect(CALLS.filter(([tool, args]) => isSafe(tool, args))).toEqual([]);
});

it("still calls their harmless neighbours safe", () => {
  expect(STILL_SAFE.filter((command) => shell(command).level !== "safe")).toEqual([]);
});
