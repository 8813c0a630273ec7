// Containers, infrastructure and databases. shell/rules.ts gives the notation.

export const SERVICES = String.raw`
docker podman nerdctl: D compose down, swarm leave; S logs|port|top|diff|history, compose config|logs !-o;
  C run|exec|build|tag|cp|pull|push|start|stop|restart, compose up|run|exec|build, buildx build; V
docker-compose podman-compose: D down; C -o; S config|logs; C up|run|exec|build; V
kubectl oc k: S logs|api-resources|api-versions|cluster-info, auth can-i; D replace --force, apply --prune !--dry-run; V
helm: D un; S template; V
kubectx kubens: D -d; S $; C
terraform tofu terragrunt: C plan -out; S plan|output|providers $, plan|output, fmt -check; D -destroy, force-unlock, state push; V
gsutil: D rsync -d; V
pulumi: D down; V
vault: D secrets|auth disable; V
ansible ansible-playbook: S --check|-C|--syntax-check|--list-hosts|--list-tasks; D /state=absent|\brm\s|\breboot\b|\bshutdown\b/; C
ansible-doc ansible-inventory: C --output; S
psql pgcli: S -l|--list; C
pg_restore mongorestore: D -c|--clean|--drop; S -l|--list; C
mysqladmin pg_ctl: S processlist|variables; V
redis-cli valkey-cli: D --eval, eval|evalsha|hdel|srem|zrem|lrem|xdel|ltrim|xtrim|getdel;
  S keys|mget|hget|hgetall|hkeys|lrange|llen|smembers|scard|zrange|ttl|type|dbsize, --scan|--bigkeys|--stat $,
  config|client|slowlog|acl|cluster|memory get|list|info|usage; F
kafka-topics kafka-topics.sh kafka-consumer-groups kafka-consumer-groups.sh kafka-configs kafka-configs.sh kafka-acls
  kafka-acls.sh: D --delete|--remove, --reset-offsets --execute; S --list|--describe; C
hdfs hadoop: D -rm|-rmr|-rmdir|-expunge|-format; S -ls|-cat|-du|-df|-count|-report; C
nginx apachectl apache2ctl httpd sshd: S -t|-T|-v|-V, configtest; C
`;
