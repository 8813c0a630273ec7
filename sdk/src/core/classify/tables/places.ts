// Paths that mean something. The patterns are matched against normalised paths.

/** Reading or writing these touches no file. */
export const SINKS = /^(?:-|nul|\/dev\/(?:null|zero|u?random|std(?:in|out|err)|tty|fd\/\d+))$/i;

/** Matches up to the first name inside a temporary folder. */
export const TEMPORARY =
  /^(?:\/private)?(?:\/tmp|\/var\/tmp|\/dev\/shm|\/var\/folders\/[^/]+\/[^/]+\/T)\/[^/]+/;

export const DISK = /^\/dev\/(?:[shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper\/|md\d|dm-|loop\d|k?mem$)/;

export const CRITICAL = new RegExp(
  [
    DISK.source,
    String.raw`^/proc/sysrq-trigger|^/boot(?:/|$)`,
    String.raw`^(?:/private)?/etc/(?:passwd|g?shadow|group|sudoers|fstab|crontab|pam\.d)(?:[./]|$)`,
    String.raw`/\.ssh/(?:authorized_keys|id_\w+)$`,
  ].join("|"),
);

/** Relative to a home folder, in lower case. */
export const HOME_CREDENTIALS = (
  ".ssh .aws .azure .gnupg .kube .oci .password-store .netrc _netrc .pgpass .my.cnf .pypirc .npmrc .git-credentials " +
  ".vault-token .s3cfg .boto .docker/config.json .config/gcloud .config/gh .config/hub .config/op .config/rclone " +
  ".config/doctl .config/sops .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml " +
  ".terraform.d/credentials.tfrc.json .claude/.credentials.json .claude.json .codex/auth.json " +
  ".cache/huggingface/token .local/share/keyrings library/keychains"
).split(" ");

export const CREDENTIALS = new RegExp(
  [
    `(?:^|/)(?:${HOME_CREDENTIALS.join("|").replaceAll(".", "\\.")})(?:/|$)`,
    String.raw`(?:^|/)(?:\.env(?:rc|[.*][^/]*)?|\.dev\.vars|\.htpasswd|id_(?:rsa|dsa|ecdsa|ed25519)[^/]*)$`,
    String.raw`(?:^|/)(?:\.?credentials|\.?secrets?|client_secret[^/.]*|service[-_]?account[^/.]*)\.(?:json|ya?ml|toml|ini|txt)$`,
    String.raw`\.(?:env|pem|key|p12|pfx|jks|keystore|kdbx|ppk|tfstate)$`,
    String.raw`^(?:/private)?/etc/(?:g?shadow|ssh/ssh_host_|ssl/private)|^/proc/[^/]+/environ$|^(?:/var)?/run/secrets(?:/|$)`,
  ].join("|"),
);

export const NOT_CREDENTIALS =
  /\.(?:example|sample|template|dist|defaults|pub)$|\/known_hosts$|(?:^|\/)(?:process|meta)\.env$/;

export const SECRET_VARIABLE =
  /(?:^|_)(?:TOKEN|SECRETS?|PASSWORD|PASSWD|CREDENTIALS|KEY)(?:_|$)|^KUBECONFIG$/i;

/** Commands that print a secret which is in no file that they name. Matched against the program and its arguments. */
export const PRINTS_SECRET = new RegExp(
  `^(?:${[
    "(?:pass|gopass|op) (?!ls|list|--)|security (?:find-\\w+-password|dump-keychain|export)",
    "git credential|(?:gh|glab) auth (?:token|status .*(?:-t|--show-token))|heroku auth:token|npm config get .*_auth",
    "(?:aws|az|gcloud) .*\\b(?:(?:get|print)-[\\w-]*(?:token|password|secret-value)|export-credentials|configure get|with-decryption|secret show|versions access)",
    "(?:kubectl|oc) .*(?:get secrets?\\b.* (?:-o|--output)|config view .*--raw)|vault (?:kv get|read|print token)",
  ].join("|")})`,
);
