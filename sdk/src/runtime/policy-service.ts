import { DEFAULT_LEASE_MS, MAX_LEASE_MS, MIN_LEASE_MS } from "../core/protocol/limits.ts";
import { HeuristicPolicy } from "../core/routing/heuristic.ts";
import type { Router } from "../core/routing/router.ts";
import { checkCloudOptions, type CloudOptions } from "./cloud/options.ts";

export interface LocalPolicyOptions {
  /** Picks the capability for a goal. Defaults to `new HeuristicPolicy()`. */
  routing?: Router;
}

export interface CloudPolicyOptions extends LocalPolicyOptions, CloudOptions {
  /**
   * `"local"`, for development, lets `auto` calls with no key and no limit go on while the console can't be
   * reached. Defaults to `"block"`.
   */
  whenUnreachable?: "block" | "local";
  /** How long after this process dies its running actions become `in_doubt`. Defaults to 30,000. */
  leaseMs?: number;
}

/** Who decides. */
export class PolicyService {
  /** Without a private member, any object would pass for this class in the published types. */
  declare private readonly kind: "policy";
  /** @internal */
  readonly router: Router;
  /** @internal */
  readonly cloud: (CloudOptions & { fallsBack: boolean; leaseMs: number }) | undefined;

  private constructor(router: Router = new HeuristicPolicy(), cloud?: PolicyService["cloud"]) {
    if (typeof router.route !== "function")
      throw new TypeError("routing must have a route(objective, routes) method.");
    this.router = router;
    this.cloud = cloud;
  }

  /** This process decides, by the Pawprint alone. */
  static local({ routing }: LocalPolicyOptions = {}): PolicyService {
    return new PolicyService(routing);
  }

  /** The console decides, by the stricter of the Pawprint and the version published there. */
  static cloud(options: CloudPolicyOptions = {}): PolicyService {
    checkCloudOptions(options);
    const { routing, whenUnreachable = "block", leaseMs = DEFAULT_LEASE_MS, ...cloud } = options;
    if (whenUnreachable !== "block" && whenUnreachable !== "local") {
      throw new TypeError('whenUnreachable must be "block" or "local".');
    }
    if (!(Number.isInteger(leaseMs) && leaseMs >= MIN_LEASE_MS && leaseMs <= MAX_LEASE_MS)) {
      throw new TypeError(`leaseMs must be a whole number from ${MIN_LEASE_MS} to ${MAX_LEASE_MS}.`);
    }
    return new PolicyService(routing, { ...cloud, fallsBack: whenUnreachable === "local", leaseMs });
  }
}
