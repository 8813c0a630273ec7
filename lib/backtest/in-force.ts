import { rulesAt } from "@/lib/pawprints/rules.ts";
import { resultOf, walk, type History } from "./history.ts";
import type { Pawprints } from "./judge.ts";

/** What governs the agent today: the published version, and the file that it last acted under. */
export async function pawprintsInForce(history: History): Promise<Pawprints> {
  const { platform, projectId, agent } = history;
  const { _max } = await platform.db.prisma.pawprintVersion.aggregate({
    where: { projectId, agent },
    _max: { version: true },
  });
  const address = {
    projectId,
    agent,
    publishedVersion: _max.version ?? 0,
    fileHash: await fileInUse(history),
  };
  if (address.publishedVersion === 0 && address.fileHash === undefined) return {};
  const { file, published } = (await rulesAt(platform, platform.db, address)).sources;
  return { file: file?.pawprint, published: published?.pawprint };
}

async function fileInUse(history: History): Promise<string | undefined> {
  const { platform, projectId, agent } = history;
  const stored = await platform.db.prisma.pawprintFile.findMany({
    where: { projectId, agent },
    orderBy: { createdAt: "desc" },
    select: { hash: true },
  });
  if (stored.length === 0) return undefined;
  let hash = stored[0]?.hash;
  await resultOf(
    walk(history, "newest", ({ record: { policy } }) => {
      // Under local policy an agent names a file that it never sent.
      const tells = policy?.file
        ? stored.some((file) => file.hash === policy.file)
        : Boolean(policy?.published);
      if (tells) hash = policy?.file;
      return tells;
    }),
  );
  return hash;
}
