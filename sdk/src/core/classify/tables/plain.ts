// Programs whose arguments don't matter, and those that are judged by their verbs. shell/rules.ts gives the notation.

export const PLAIN = `
: [ true false test echo printf cd pushd popd dirs pwd exit return break continue shift wait sleep set unset export
  local declare typeset readonly read getopts let shopt type help alias unalias trap times
  getopt umask ulimit command builtin env printenv which whereis whatis apropos tldr clear tput tty yes seq
  expr bc dc factor numfmt units cal ncal basename dirname realpath readlink pathchk namei getconf locale nproc: S
ls ll la dir vdir exa eza lsd stat du df dust duf pydf locate plocate mlocate mdfind mdls lsattr getfacl
  getfattr getcap filefrag findmnt mountpoint fd fdfind: S
cat tac head tail more most nl od hexdump hd hexyl strings wc cut paste join comm column colrm col fold
  fmt pr expand unexpand rev tr tsort look ptx grep egrep fgrep zgrep zegrep bzgrep xzgrep zipgrep pcregrep pdfgrep rg ag
  ack ugrep diff diff3 colordiff wdiff icdiff delta difft diffstat cmp zdiff zcmp zcat bzcat xzcat zstdcat lz4cat
  zless zmore bzless xzless zipinfo lsar jq gojq jaq jless fx gron jo xq pup htmlq csvlook csvcut csvgrep csvstat csvsort
  csvjson in2csv base32 basenc md5 md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum
  cksum sum crc32 xxhsum glow mdcat figlet toilet banner cowsay fortune lolcat ts envsubst uuidgen pwgen mcookie
  tokei sloccount: S
ps pstree pgrep pidof top htop btop atop bpytop bashtop btm gtop glances procs iotop iftop nethogs nload bmon nmon nvtop
  radeontop free vmstat iostat mpstat pidstat dstat slabtop smem pmap pwdx uptime tload w who whoami id groups users
  last lastb lslogins logname finger pinky getent uname arch hostid lsb_release neofetch fastfetch screenfetch
  inxi hwinfo lshw lscpu lsmem lsblk lspci lsusb lsscsi lsmod lsof lsns lslocks lsipc lsfd lsdev lsirq lsinitramfs
  lsinitrd lstopo ipcs dmidecode biosdecode cpuid acpi upower modinfo runlevel getenforce sestatus
  aa-status ausearch aureport systemd-cgls systemd-cgtop systemd-detect-virt systemd-escape
  systemd-path systemd-delta pvs vgs lvs pvdisplay vgdisplay lvdisplay pvscan vgscan lvscan lvmdiskscan dumpe2fs
  xfs_info quota repquota atq lpq lpstat lpinfo fc-list fc-match xdpyinfo xwininfo xprop xlsclients xev glxinfo
  vulkaninfo clinfo vainfo: S
ping ping6 fping arping gping traceroute traceroute6 tracepath mtr dig drill dog doggo host nslookup whois netstat
  ipcalc sipcalc ifstat iwlist iwgetid showmount rpcinfo nfsstat smbstatus ssh-keyscan sslscan speedtest
  speedtest-cli dnsdomainname pg_isready pg_controldata mysqlshow mongostat mongotop squeue sinfo sacct sstat qstat: S
ldd nm objdump readelf size addr2line c++filt otool javap jps jstack jstat pkg-config identify ffprobe mediainfo
  pdfinfo pdffonts soxi gdalinfo shellcheck hadolint yamllint flake8 pylint pyflakes pycodestyle mypy pyright
  cppcheck actionlint dpkg-query apt-cache apt-file rpmquery repoquery pactree checkupdates eix equery
  xbps-query pkg_info pipdeptree tig gitk stern kubetail: S
sw_vers system_profiler ioreg vm_stat pbpaste kextstat systeminfo tasklist tracert pathping findstr where ver vol getmac
  driverquery gpresult comp get-childitem gci get-content gc get-item get-itemproperty get-process get-service
  get-location get-command get-help get-date get-member get-alias get-history get-acl get-filehash get-computerinfo
  get-winevent get-eventlog get-volume get-disk select-string select-object where-object sort-object measure-object
  format-table format-list test-path test-connection test-netconnection resolve-path write-output write-host: S
rm rmdir unlink srm wipe rimraf del erase rd ri remove-item clear-content sdelete shred scrub nwipe sfill sswap
  blkdiscard mkfs mke2fs mkswap mkdosfs mkntfs mkexfatfs newfs format format-volume clear-disk diskpart fdformat
  lvremove vgremove pvremove lvreduce pvcreate userdel deluser groupdel delgroup dropdb dropuser pg_dropcluster
  pg_resetwal poweroff halt reboot restart-computer stop-computer stop-process killall5 xkill fkill
  slay tskill trash-empty trash-rm ipcrm atrm lprm scancel qdel tmpwatch tmpreaper nix-collect-garbage pkg_delete
  removepkg xbps-remove lxc-destroy cloud-nuke aws-nuke bfg git-filter-repo delpart blkzone zerofree npkill
  virt-sysprep virt-format kdestroy ldapdelete: D
ln install mkdir touch mktemp mkfifo chattr setfacl patch split csplit sponge source . vi vim
  nvim nano emacs ed code open xdg-open trash trash-put scp sftp ssh su sudo doas sh bash zsh dash ksh fish cmd
  powershell pwsh exec nohup time gcc g++ cc clang clang++ rustc javac ld as ar strip pytest py.test unittest jest
  vitest mocha tox nox rspec phpunit tsx ts-node useradd adduser usermod groupadd pandoc ffmpeg convert magick
  sqlite3 duckdb mysql mariadb sqlcmd mongo mongosh pg_dump mysqldump clang-format: C
python python2 python3 pypy pypy3 py node nodejs perl ruby php lua java: S -V|-version $, -v $ !/^[^-]/;
  D /(^|[/:_-])(flush|reset_db|drop|wipe|fresh)$/, /^(migrate|db):(reset|refresh)$/; C
apk zypper dnf dnf5 yum microdnf tdnf rpm-ostree snap flatpak port pkg pkgin opkg eopkg swupd guix nala pamac choco scoop
  winget mas pipx conda mamba micromamba gem cpan cpanm luarocks opam cabal stack nimble vcpkg conan nuget pod asdf mise
  nvm fnm volta pyenv rbenv rvm sdk rustup tlmgr helmfile kustomize kind k3d minikube kubeadm kops eksctl k0s talosctl
  istioctl linkerd argocd argo flux velero tkn kn skaffold tilt cilium calicoctl crictl ctr buildah skopeo crane oras
  lxc incus multipass limactl colima distrobox toolbox machinectl vboxmanage qm pct pvesm pveum vzctl xl govc doctl
  hcloud linode-cli vultr-cli scw civo oci ibmcloud aliyun openstack nova exo heroku fly flyctl vercel netlify railway
  render firebase supabase wrangler amplify sam serverless sls cdk cdktf copilot eb cf dokku azd pscale neonctl turso
  atlas stripe twilio doppler op bw gopass consul nomad boundary packer etcdctl rabbitmqctl rabbitmqadmin nats influx
  cockroach nodetool ceph rbd rados gluster s3cmd s5cmd mc b2 azcopy bq cbt databricks dbt airflow mlflow wandb
  dvc ollama huggingface-cli hf kaggle jupyter prisma flyway liquibase alembic sequelize knex typeorm dbmate goose
  diesel sqlx rails artisan django-admin wp drush dart ng expo eas fastlane xcrun pm2
  supervisorctl loginctl networkctl resolvectl coredumpctl bootctl homectl portablectl udisksctl bluetoothctl pactl
  nmcli wg tailscale zerotier-cli certbot fail2ban-client cscli semanage launchctl tmutil gsettings dconf snapper
  timeshift stratis bcachefs lvm dmsetup kopia duplicity tarsnap chezmoi stow tea hub jj pijul fossil bzr darcs p4 cvs
  repo pre-commit direnv ansible-galaxy ansible-vault knife puppet salt-key keyctl ipa samba-tool sc schtasks net reg
  netsh wmic wevtutil vssadmin wbadmin bcdedit fsutil dism zellij todo docker-machine vagrant: V
aws az gcloud gh glab: C s3api get-object, ~get-credentials;
  S configure list, auth status|list, * help $, * * help $, status $, api !-X|--method|-f|-F|--field|--raw-field|--input;
  D api /^(-X|--method=)?delete$|^force=true$/, repo sync --force, s3 rb|rm !--dryrun, /^(schedule-key-deletion|deallocate)$/; C api, auth, configure; N
`;
