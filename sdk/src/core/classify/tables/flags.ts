// How programs read their flags. `git.push` is the program with that subcommand.

const CONTAINER = `-e --env --env-file -u --user -w --workdir -v --volume -p --publish --name --network --net --mount
  --entrypoint --platform -l --label -h --hostname -m --memory --cpus --restart --gpus --device --add-host --cap-add`;

/** Flags that take the next word. */
export const VALUE_FLAGS = `
sudo doas: -u -g -h -p -C -D -R -T -U -r -t --user --group --host --prompt --chdir --chroot --role --type
env: -u -C -S -P --unset --chdir --split-string
nice ionice chrt: -n -c -p --adjustment --class --classdata
timeout gtimeout: -s -k --signal --kill-after
time: -f -o --format --output
stdbuf: -i -o -e
exec: -a
watch: -n --interval
xargs: -I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file --max-lines
parallel: -j -n -N -I -S -a --jobs --colsep
strace ltrace: -e -o -p -s -u -E
flock: -w -E -c --timeout --command
su runuser script sg: -c -s -g -u --command --shell --user
nsenter: -t --target
systemd-run: -u -p -E --unit --property --uid --on-calendar --on-active
sshpass: -p -f -d
ssh: -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w
scp sftp: -c -F -i -J -l -o -P -S
rsync: -e -f --rsh --exclude --include --filter --exclude-from --files-from --rsync-path
sh bash zsh dash ksh ash: -o -O --rcfile --init-file
python python2 python3 pypy pypy3 py: -c -m -W -X
node nodejs tsx ts-node: -e -p -r --eval --print --require --import
perl ruby lua luajit rscript osascript julia elixir: -e -E -I -M
php: -r -d
git: -C -c -m -F --git-dir --work-tree --namespace --message --file --exec --grep --author --exclude --push-option -e -o
git.rebase git.difftool: -x --exec --onto
git.checkout git.switch git.branch git.reset git.restore: --source --conflict
docker podman nerdctl: -H --host --context --config --log-level --format --filter --name --file -f --project-name --profile
docker-compose podman-compose: -f -p --file --project-name --profile --env-file
docker.run docker.exec podman.run podman.exec nerdctl.run nerdctl.exec docker.container.run docker.container.exec
  docker.compose.run docker.compose.exec docker-compose.run docker-compose.exec: ${CONTAINER}
kubectl oc k helm kubectl.exec oc.exec: -n -o -l -c -f --namespace --context --kube-context --kubeconfig --output
  --selector --container --filename --cluster --user --token --server
aws: --profile --region --output --query --endpoint-url
gcloud az: --project --format --zone --region --account --subscription -g -n -o --name --resource-group --query
gh glab: -R -X -t -b -f -F -H -q --repo --method --title --body --field --raw-field --jq --json --search
npm pnpm yarn: --prefix --workspace --filter -C --cwd --dir --registry
npx bunx pnpx uvx npm.exec pnpm.exec pnpm.dlx yarn.dlx: -p -c --package --call --from --with
uv.run conda.run: -n -p --with --python --project --directory --extra --group --name --env-file
make gmake: -C -f --directory --file
systemctl journalctl: -H -M -t -p -u -n --host --machine --type --property --unit --state
curl: -X -d -F -H -o -T -u -A -b -c -e -K -m -w -x -D --request --data --data-raw --data-binary --data-urlencode --json
  --form --header --output --upload-file --user --config --url --cookie --cookie-jar --dump-header --write-out
wget: -O -o -P -i --output-document --directory-prefix --method --post-file --post-data --header
grep egrep fgrep zgrep: -e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir
rg: -e -f -m -A -B -C -g -t -T -r --regexp --file --glob --type --replace --pre
sed gsed: -e -f -l --expression --file
awk gawk mawk nawk: -F -v -f -i -e --source
head tail: -n -c
cut: -d -f -c -b
sort: -o -k -t -S -T --output
shuf iconv: -o --output
tar gtar bsdtar: -f -C -T -X -I --file --directory --exclude --to-command --use-compress-program
unzip: -d -x
cp mv ln: -t -S --target-directory
install: -t -m -o -g --target-directory
mkdir: -m
touch: -d -t -r
truncate shred: -s -n -r --size
date: -d -r -f -s --date
kill: -s -n
psql pgcli: -c -d -h -p -U -f -o -v --command --dbname --host --port --username --file
mysql mariadb mycli: -e -h -P -u -D --execute --host --port --user
sqlite3 duckdb: -cmd -init -separator -c
sqlcmd: -Q -q -S -U -P -d -i
clickhouse-client snowsql cqlsh trino: -q -e -f --query --execute
mongo mongosh: --eval --host --port -u -p
redis-cli valkey-cli: -h -p -a -n -u
`;

/** Programs whose long flags have one dash. */
export const SINGLE_DASH = `kill find gfind terraform tofu terragrunt packer vault consul nomad go gofmt java javac keytool
  openssl ffmpeg ffprobe convert magick mogrify xcodebuild sqlite3 duckdb ip hdiutil networksetup xrandr hdfs hadoop
  powershell pwsh remove-item get-childitem dscl sysadminctl qemu-img nmap gcc g++ clang cc`;

/** Spellings of one flag. One with no dash is how an operand starts. */
export const FLAG_SYNONYMS = `
rm: -r|-R|--recursive -f|--force -d|--dir
cp: -r|-R|--recursive -f|--force -a|--archive
mv ln: -f|--force -s|--symbolic
chmod chown chgrp: -R|--recursive
sed: -i|--in-place
curl: -X|--request -d|--data -o|--output -k|--insecure -T|--upload-file
git.push: -f|--force|+ -d|--delete|: -n|--dry-run -u|--set-upstream
git.clean git.checkout git.switch git.rm git.add: -f|--force -n|--dry-run
git.branch git.tag: -d|--delete -f|--force
git.commit: -n|--no-verify -a|--all -m|--message
npm pnpm: -g|--global
kubectl: -n|--namespace -A|--all-namespaces -f|--filename
`;
