/**
 * What programs do with their operands, then with the values of flags. Besides the kinds of access: `list` sees only
 * names; `script` and `mode` take something else first; `copy`, `move` and `link` end with a target; `named` is
 * `if=` and `of=`; `archive` writes only when it extracts; `patch` writes what its input names; `packages` are
 * folders in node_modules; `settings` are git's; `maybe`, as for any program that isn't here, takes the words that look like paths.
 */
export const FILES = `
echo printf cd pushd popd test [ true false : basename dirname tr seq sleep which type export unset alias expr date
  kill pkill pgrep man whatis set read trap git.check-ignore git.branch git.push git.fetch git.pull: none
ls ll la dir vdir tree eza exa lsd du df stat realpath readlink file wc dust ncdu get-childitem: list -o=write
cat tac head tail less more bat nl od xxd hexdump strings base64 base32 cut paste diff cmp comm column fold rev md5sum
  sha1sum sha256sum shasum source . get-content zcat: read
sort shuf iconv: read -o=write --output=write
rm rmdir unlink shred srm wipe trash trash-put rimraf del erase rd remove-item git.rm git.clean: delete
touch mkdir tee truncate sponge mkfifo vi vim nvim nano emacs ed ex dos2unix unix2dos gzip gunzip bzip2 xz zstd
  set-content add-content out-file git.restore: write
grep egrep fgrep zgrep rg ag ack sed gsed awk gawk mawk nawk jq yq sd: script -e=none --regexp=none --expression=none
  --exclude=none --exclude-dir=none -F=none -v=none -f=read --file=read
chmod chown chgrp chattr setfacl: mode
cp install scp rsync ditto copy xcopy copy-item: copy -i=none -t=none --target-directory=none --exclude=none
mv move move-item git.mv: move -t=none --target-directory=none
ln: link -t=none
dd: named
git.add: list
git: maybe -m=none --message=none --grep=none --output=write
gh glab: maybe -t=none -b=none --title=none --body=none
ssh sftp env sudo doas: none -E=write
tar gtar bsdtar: archive -C=write --directory=write --exclude=none
curl: maybe -o=write --output=write -D=write --dump-header=write -c=write --cookie-jar=write -T=read --upload-file=read -H=none
wget: maybe -O=write --output-document=write -o=write -P=write --directory-prefix=write --post-file=read
unzip: archive -d=write
patch git.apply: patch
npm.install npm.i npm.uninstall npm.remove npm.rm npm.update npm.link pnpm.add pnpm.remove yarn.add yarn.remove bun.add
  bun.remove: packages
git.config: settings
time strace ltrace: maybe -o=write --output=write
`;
