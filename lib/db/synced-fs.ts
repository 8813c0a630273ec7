import fs from "node:fs";
import { NodeFS } from "@electric-sql/pglite/nodefs";

interface NodeFileSystem {
  stream_ops: { fsync?(stream: { nfd: number }): number };
  tryFSOperation(operation: () => void): void;
}

/**
 * PGlite's file system ignores fsync, so a power cut would lose acknowledged commits. This adds it. It leans
 * on PGlite's internals, which is why the version is pinned and a test watches the sync happen.
 */
export class SyncedNodeFS extends NodeFS {
  override async init(...parameters: Parameters<NodeFS["init"]>): ReturnType<NodeFS["init"]> {
    const { emscriptenOpts } = await super.init(...parameters);
    const addSync = (module: object): void => {
      const { NODEFS } = module as { NODEFS: NodeFileSystem };
      NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (process.platform === "win32" && fs.fstatSync(nfd).isDirectory()) return 0;
        // A failure reaches PostgreSQL as an error number, and the commit fails with it.
        NODEFS.tryFSOperation(() => fs.fsyncSync(nfd));
        return 0;
      };
    };
    return { emscriptenOpts: { ...emscriptenOpts, preRun: [...(emscriptenOpts.preRun ?? []), addSync] } };
  }
}
