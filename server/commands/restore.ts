import { restore } from "@/lib/backup/restore.ts";
import { secretPlace } from "@/lib/db/data-folder.ts";
import { StartupError } from "@/lib/platform/config.ts";
import { showProgress, typedPath, type Command } from "./command.ts";

export const command: Command = async (config, root, given) => {
  if (!given) throw new StartupError("Give the backup: restore FILE");
  const restored = await restore({ config, root, path: typedPath(given), onProgress: showProgress });
  const { madeAt, inDoubt, grants, foreignTables } = restored;
  if (foreignTables.length > 0)
    console.log(`Left out, since they are not Pawly's: ${foreignTables.join(", ")}.`);
  console.log(`
Restored the backup of ${madeAt}. Every project is paused, and everyone is signed out.

  Open actions, now in doubt: ${inDoubt}
  Standing grants, now ended: ${grants}

Make sure that the old console is stopped, and start this one with the same secret (${secretPlace(config)}).
Before you resume a project, do again what was done after the backup: revoke keys and tokens, remove people,
change passwords, publish Pawprints and erase receipts.
`);
};
