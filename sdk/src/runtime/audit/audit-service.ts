import { checkCloudOptions, type CloudOptions } from "../cloud/options.ts";
import { FileSink } from "./file-sink.ts";
import type { AuditSink } from "./sink.ts";

export interface CloudAuditOptions extends CloudOptions {
  /** Also keep the events in this JSON Lines file. */
  localPath?: string;
}

/** Where the records go. */
export class AuditService {
  /** Without a private member, any object would pass for this class in the published types. */
  declare private readonly kind: "audit";
  /** @internal */
  readonly sinks: readonly AuditSink[];
  /** @internal */
  readonly cloud: CloudOptions | undefined;

  private constructor(sinks: readonly AuditSink[], cloud?: CloudOptions) {
    this.sinks = sinks;
    this.cloud = cloud;
  }

  /** A JSON Lines file, which several processes can share. If it can't be written, nothing runs. */
  static local(path = "./pawly-audit.jsonl"): AuditService {
    return new AuditService([new FileSink(path)]);
  }

  /** The console. Events that it can't take now wait on disk and are delivered later. */
  static cloud(options: CloudAuditOptions = {}): AuditService {
    checkCloudOptions(options);
    const { localPath, ...cloud } = options;
    return new AuditService(localPath ? [new FileSink(localPath)] : [], cloud);
  }

  /** Sinks of your own. A skill starts only after each of them has taken its start. */
  static custom(...sinks: (AuditSink | AuditSink["write"])[]): AuditService {
    return new AuditService(sinks.map((sink) => (typeof sink === "function" ? { write: sink } : sink)));
  }
}
