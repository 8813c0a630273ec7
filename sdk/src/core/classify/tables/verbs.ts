// Verbs in subcommands, flags and the names of programs.

export const DESTROYS = `delete del remove rm rmi rmdir rb unlink drop destroy erase wipe purge prune truncate shred flush
  flushall flushdb kill terminate shutdown poweroff reboot halt reset revoke uninstall deprovision decommission teardown
  nuke obliterate expunge discard forget clear clean cleanup zap empty unregister deregister undefine undeploy unpublish
  dispose evict drain deinit annihilate trash scratch fresh vacuum expire reimage overwrite dropdb
  abandon gc`;

/** Verbs that keep their sense when run together with a noun: `lvremove`, `deletevolume`. */
export const DESTROYS_WITHIN =
  /^(?!un(?:del|erase)|no)[a-z]*?(?:delete|remove|destroy|erase|wipe|purge|shred|uninstall|unregister|discard|killall|shutdown|reboot)(?!d$|r?s$)/;

export const DESTROYING_NAME =
  /^(?:rm|del(?!t|v|i|a)|drop(?!box|bear)|kill|mkfs|newfs)|[a-z_](?:del|kill|format|prune|cleaner)$|^[a-z]{1,6}(?<![aeiou])rm$/;

/** Such a program overwrites a disk that it is given. */
export const WRITING_NAME = /^mk|^dd|dd$|imag|flash|burn|writ|clone|usb|map|restore/;

export const CHANGES = `create new init add install reinstall update upgrade downgrade set unset put post patch edit modify
  change write save store apply deploy push pull publish upload download sync import export copy cp move mv rename link
  start stop restart reload enable disable run exec execute build compile make generate gen commit merge rebase restore
  rollback undo revert scale attach detach mount unmount umount login logout register grant assign approve close reopen
  open send submit clone fork switch use select up down pause resume suspend cancel lock unlock migrate fix format fmt
  label annotate taint rotate renew replace insert append load bump pin unpin invoke trigger launch serve connect
  disconnect join leave resize encrypt sign repair convert transfer mask unmask cordon uncordon expose test
  checkout archive tap star refresh`;

export const READS = `get list ls ll show describe view cat read inspect info information status stat stats search find query
  lookup log logs history diff compare check validate verify version versions help whoami ps top tree explain why which where
  outdated print count head tail du df usage plan preview lint audit doctor events current details summary ping scan
  freeze depends rdepends deps policy provides whatprovides available installed images licenses graph metadata exists
  watch monitor blame size about contents leaves uses desc`;

/** After these come names and free text, so a later word is no verb. */
export const TAKES_NAMES = `get list ls show describe view cat read inspect info search find query lookup help explain why
  which install add create new clone commit send test`;

/** Flags with a destroying verb that don't destroy anything of the user's. */
export const HARMLESS_FLAG =
  /^--?(?:no|skip|keep|without|disable|allow|list|show|ignore|exclude|include|enable)|^--?(?:clear|clean|reset|fresh|overwrite|empty|expire|flush|vacuum|trash)(?!-?(?:all|data|db|database|hard|time|size))|(?:protection|timeout|policy|after|on-\w+)$/i;

export const CHANGING_FLAG =
  /^--(?:fix|write|force|in-place|set|add|update|apply|install|edit|save|out)(?:-|$)/;

export const REHEARSAL = /^--(?:dry-?run|what-if|help)$/;

/** A long flag with which an otherwise harmless command writes a file or runs a program, whatever the program. */
export const ACTING_FLAG =
  /^--?(?!no-|(?<!--)exec$)(?:[\w-]*(?:(?:out|output|log|index|report|dump)-(?:file|dir|directory)|-(?:out|bin|program|hook|save|renderer))|out|log|pager|plugin|exec(?:-path)?|rcfile|vettool|init-command|checkpoint-action|create[\w-]*|(?:fix|install|import|edit|update|export)(?:-[\w-]+)?)$/;
