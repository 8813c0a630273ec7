// Files, disks, processes, the network and system packages. shell/rules.ts gives the notation.

export const SYSTEM = String.raw`
find gfind: D -delete; C -fprint|-fprint0|-fprintf|-fls; S
sed gsed: C -i|-I|--in-place|-f|--file; S
awk gawk mawk nawk: C -i|-f|-E|-l|-d|-o|-p|--file|--include|--load|--profile|--pretty-print|--dump-variables; S
sort shuf iconv sdiff base64 info sar ncdu gdu pygmentize highlight bandit pv cloc scc: C -o|--output; S
tree: C -o|-R; S
less: C -o|-O, /^\+.*[!|]/; S
man: C -P|-H|-C|--html; S
fzf: C --preview|--bind; S
bat batcat: C cache; S
file compgen mapfile readarray: C -C|-F; S
hash: C -p; S
bind jobs: C -x|-f; S
fc: S -l, /^\/[a-z]$/; C
xargs: S $; C
sensors: C -s; S
blkid: C -g; S
lastlog: C -C|-S|--clear; S
vnstat: D --remove; C --add|--rename; S
ogrinfo: C /^-sql$/; S
systemd-analyze: C /^(set-)?log-|^service-watchdogs$/; S
tee: S !/^--$|^(?!-|\/dev\/(null|tty|std|fd))/; C
uniq xxd: C * *; S
yq dasel xmlstarlet: C -i|-I|-L|-s|--inplace|--in-place|--split-exp; S
mlr: C -I, ~tee|split|put|filter; S
xmllint: C -o|--output|--shell; S
sd rename: S -n|-p|--preview|--dry-run; C
truncate: C /^(--size=|-s)?\+/; D
dd dcfldd dc3dd: D /^of=(?!\/dev\/(null|stdout)$)/ !/^if=(?!\/dev\/(zero|u?random|null))/, /^of=\/dev\/(?!null|stdout)/; C /^of=/; S
ddrescue: D /^\/dev\//; C
cp: D /^\/dev\/null$/; C
mv: D /^\/dev\/null$/; C
chmod chown chgrp: D -R|--recursive /^(\/\*?|~\/?|\/(etc|usr|var|bin|home)\/?)$/; C
rsync: S -n|--dry-run|--list-only; D /^--(del|remove-s)/; C
robocopy: D /^\/(mir|purge)$/; C
tar gtar bsdtar: D --delete|--remove-files|--recursive-unlink; S -t|--list, t|tf|tvf|tzf|tzvf|tvzf|tjf|tjvf|ztvf; C
unzip: C -T; S -l|-t|-v|-p|-Z; C
zip: D -d|--delete; S -sf; C
7z 7za 7zr rar unrar: S l|t|v; D d; C
gzip gunzip bzip2 bunzip2 xz unxz zstd lz4 pigz: C -o; S -l|-t|-c|--list|--test|--stdout; C
fdupes jdupes rdfind: D -d|--delete, /^-deleteduplicates$/; C -L|-l|-B, /^--?(link|dedupe|make)/; S
fallocate: D -p|-z|-c|--punch-hole|--zero-range|--collapse-range; C
wipefs: S -n|--no-act; D -a|-o|--all|--offset; S
fdisk gdisk cfdisk cgdisk: S -l|--list|-x; D
sfdisk: S -l|-d|-s|-J|-F|-V|--list|--dump|--json; D
sgdisk: D -Z|-z|-o|-d|-l|-R|--zap|--zap-all|--clear|--delete; C -n|-t|-c|-G|-b; S -p|-i|-v|--print; C
parted: D ~rm|mklabel|mktable|resizepart; C ~mkpart|set|name; S -l|--list, ~print; D
badblocks: D -w; C -n|-o; S
hdparm: D /^--(security-erase|trim|sanitize|write-sector|make-bad|dco-restore)/; S -I|-i|-t|-T|-C|-g !/^-(?![itcg]+$)/; C
smartctl: C -t|-s|-o|-S|-X|--test|--smart|--abort; S
nvme: D format|sanitize|write|write-zeroes; S smart-log|id-ctrl|id-ns; V
mdadm: D --zero-superblock|--remove|--fail|--stop|--create|-S|-C|-r|-f; S --detail|--examine|--query|-D|-E|-Q; C
cryptsetup: D luksformat|lukserase|erase|lukskillslot|luksremovekey|reencrypt; S luksdump|status|isluks|benchmark; C
lvresize: D /^-\d/; C
zfs zpool: S destroy -n; D rollback|labelclear; S iostat; V
btrfs: D subvolume|sub|su delete|del|d; V
fsck e2fsck: S -n|-N; C
tune2fs: S -l; C
losetup: S -a|-l|--list|--all, $ !-D|--detach-all; C
mount swapon: S $ !-a|--all; C
diskutil: D /^(erase|zero|random|secureerase|partitiondisk|reformat|delete)/; V
efibootmgr: D -B|--delete-bootnum; S $ !/^-[^v]/; C
flashrom: D -E|-w|--erase|--write; C
fastboot: D erase|format|flash|flashall, -w, flashing|oem unlock; S devices|getvar; V
adb: S devices, logcat !-c; V
kill: S -l|-L|-0 !-9; D -9, /^(-|--signal=)?(sig)?kill$/, -s|-n /^9$/, /^-1$/ -1 $; C
killall pkill skill: S -l|-L|-V|--list $; D
taskkill: D
fuser: D -k|--kill; S
shutdown: C -c|-k, /^\/a$/; D
init telinit: D 0|1|6|s; C
kexec: D -e|--exec; C
systemctl: D poweroff|reboot|halt|kexec|soft-reboot|kill|clean|emergency|rescue; C reset-failed|freeze;
  S $, is-active|is-enabled|is-failed|is-system-running; F
service rc-service sv: S --status-all; V
journalctl: D /^--vacuum/; C --rotate|--flush|--sync|--setup-keys; S
dmesg: D -C|-c|--clear|--read-clear; C -n|-D|-E, /^--console/; S
history: D -c|-d; C -w|-a|-r|-s; S
crontab: D -r; S -l; C
date: C -s|--set, /^\d{8,}/; S
hostname: C *, -F|-b; S
hostnamectl timedatectl localectl: S $; V
hwclock: S $ !/^-(?!r$|-show)/; C
sysctl: C -w|-p|--system|--load|--write, /=/; S
passwd chage: S -S|--status|--list; C
ldconfig: S -p|--print-cache; C
nvidia-smi: S !/^-(?![qlidu]$|-(query|format|list|loop|id|display))/; C
xrandr: S !/^-(?!q$|-(query|list|verbose|current|prop))/; C
stty: S $; C
tmux: C /;$|#\(/ !/^kill-/; F
screen: S /^-(ls|list)$/; D /^(quit|kill|-wipe)$/; C
virsh: S dominfo|domstate|dumpxml|nodeinfo|domifaddr|domblklist|capabilities; V
qemu-img: D snapshot -d, --shrink; V
wsl: D --unregister|--shutdown|--terminate; S -l|--list|--status; C
ip: D ~flush|del|delete; C -b|-batch; S * $, * show|sh|list|ls|get, a|addr|address|r|route s; C
tc bridge route arp brctl iw: D ~del|delete|flush|delbr; C ~add|set|change|replace|addbr|addif|delif|connect|disconnect|stp|join|leave, -s|-d|-f; S
ifconfig iwconfig: C * *; S
ipconfig: C /^\/(release|renew|flush|register|set)/, ~set; S
ss: D -K|--kill; S
ethtool: C /^-(?![iSkagcl]$|-show|-driver|-statistics)/, -s|-K|-A|-G|-C|-L; S
iptables ip6tables ebtables arptables: D -F|-X|-D|--flush|--delete|--delete-chain; S -L|-S|-C|--list|--list-rules; C
iptables-save ip6tables-save: C -f; S
nft ipset ufw rfkill conntrack: D -F|-D; V
firewall-cmd: D --panic-on; C /^--(add|remove|set|new|reload|change)/; S /^--(list|get|state|query|info)/; V
pfctl: D -F; S -s; C
tcpdump tshark: C -w|-z; S
nmap: C /^-(o.|-script|-resume)/; S
curl: D /^(-[a-z]*X|--request=)?(delete|purge)$/, /method-override:\s*delete/, -X|--request /^(-X)?\ufffd$/;
  C /^(-[a-z]*X|--request=)?(post|put|patch)$/, -X|--request !/^(-X|--request=)?(get|head|options)$/,
  /^(move|copy|mkcol|proppatch)$|%output\{/, --trace|--trace-ascii|--stderr|--libcurl|--hsts|--alt-svc,
  -d|-F|-T|-K|-Q|-O|-c|--json|--form|--form-string|--upload-file|--config|--quote|--remote-name|--remote-name-all, /^--data/; S
wget: D /^(--method=)?delete$/; C /^--(post|method|body)/, -e|-a|--append-output; S --spider, /^(-[a-z]*O-|-|--output-document=-)$/; C
http https xh httpie curlie: D ~delete; C ~post|put|patch|move|copy|mkcol, /^[\w.[\]-]+(:?=(?!=)|@)/, -d|-o|-f|--download|--output|--raw; S
openssl: C -out|-keyout|-new|-newkey|-CAcreateserial|-writerand|-engine|-provider; S version|x509|s_client|dgst|verify|rand|ciphers|list|req|crl|asn1parse|base64|sha256|md5; C
gpg gpg2: D /^--delete/; S -k|-K|--list-keys|--list-secret-keys|--fingerprint|--verify|--list-sigs|--show-keys; C
ssh-keygen: C -R; S -l|-F|-y; C
ssh-add: D -D|-d; S -l|-L; C
keytool: D -delete; S -list|-printcert; C
pass: S $; V
security: C /^find-\w+-password$/, dump-keychain; V
defaults: S read|read-type|domains; V
dscl sysadminctl: D -delete|-deleteUser; S -read|-list|-search; C
networksetup: S /^-(get|list|show)/; V
pmset: S -g; C
nvram: D -c|-d; S -p; C
xattr: C -w|-d|-c; S
csrutil spctl softwareupdate fdesetup: S -l; V
cipher: D /^\/w/; C
exiftool: D /^-all=$/; C /=|^-(overwrite|tagsfromfile|delete|o$|w\W*$)|</; S
lpadmin: D -x; C
bleachbit systemd-tmpfiles: D -c|--clean|--remove|-s|--shred|-w; C
postsuper: D -d; C
apt apt-get aptitude: S -s|--simulate|--just-print, changelog; V
apt-mark apt-key add-apt-repository update-alternatives alternatives: S --display|--query; V
dpkg: D -r|-P|--remove|--purge; S -l|-L|-s|-S|-p|-c|-I|--list|--listfiles|--status|--search|--contents|--info,
  /^--(get-selections|print-|compare)/; C
rpm: D -e|--erase; S -q|-V|-K|--query|--verify; C
pacman yay paru pikaur trizen: S -p|--print; D -R|--remove, -S|--sync -c|--clean; S -Q|-T|--query, -F !-y,
  -S|--sync -s|-i|-l|-g|--search|--info !-y|-u; C
paccache: D -r|--remove; S -d; C
emerge: S -p|-s|-S|--pretend|--search|--info; D -C|-c|--unmerge|--depclean; C
nix nix-env nix-store nixos-rebuild nix-channel home-manager: D ~gc, --gc|-e; S -q|--query; V
brew: S config|--prefix, --prefix, tap $; V
rclone: S -n, lsd|lsl|lsf|lsjson|listremotes|md5sum; D sync|bisync|dedupe|rmdirs !--dry-run; V
restic borg borgmatic: S snapshots; V
`;
