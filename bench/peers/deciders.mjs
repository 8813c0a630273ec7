// Each peer, given rules of the form "tool N is allowed when amount < 100". A decider answers true or false.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { preparsePolicySet, statefulIsAuthorized } from "@cedar-policy/cedar-wasm/nodejs";
import { PolicyEngine } from "@microsoft/agent-governance-sdk";
import { loadPolicy } from "@open-policy-agent/opa-wasm";
import { newEnforcer, newModelFromString, StringAdapter } from "casbin";
import { scratchFolder } from "../measure.mjs";

async function opaWasm(tools) {
  const cwd = scratchFolder();
  const rules = tools.map((tool) => `allow if { input.tool == "${tool}"; input.amount < 100 }`);
  writeFileSync(join(cwd, "policy.rego"), ["package bench", "default allow := false", ...rules].join("\n"));
  try {
    execFileSync("opa", ["build", "-t", "wasm", "-e", "bench/allow", "policy.rego"], { cwd });
  } catch (error) {
    if (error.code === "ENOENT") return undefined;
    throw error;
  }
  const wasm = execFileSync("tar", ["-xzOf", "bundle.tar.gz", "/policy.wasm"], {
    cwd,
    stdio: "pipe",
    maxBuffer: 2 ** 28,
  });
  const policy = await loadPolicy(wasm);
  return (tool, amount) => policy.evaluate({ tool, amount })[0].result;
}

function cedarWasm(tools) {
  const id = `rules-${tools.length}`;
  const rules = tools.map(
    (tool) => `permit (principal, action == Action::"${tool}", resource) when { context.amount < 100 };`,
  );
  preparsePolicySet(id, { staticPolicies: rules.join("\n") });
  const request = {
    principal: { type: "Agent", id: "a" },
    resource: { type: "Tool", id: "t" },
    entities: [],
    preparsedPolicySetId: id,
  };
  return (tool, amount) =>
    statefulIsAuthorized({ ...request, action: { type: "Action", id: tool }, context: { amount } }).response
      .decision === "allow";
}

async function casbin(tools) {
  const model = newModelFromString(`
[request_definition]
r = tool, amount
[policy_definition]
p = tool
[policy_effect]
e = some(where (p.eft == allow))
[matchers]
m = r.tool == p.tool && r.amount < 100`);
  const enforcer = await newEnforcer(model, new StringAdapter(tools.map((tool) => `p, ${tool}`).join("\n")));
  return (tool, amount) => enforcer.enforceSync(tool, amount);
}

function microsoft(tools) {
  const engine = new PolicyEngine();
  const rules = tools.map((name) => ({
    name,
    condition: `tool == '${name}' and amount < 100`,
    ruleAction: "allow",
  }));
  engine.loadPolicy({ name: "bench", agents: ["*"], default_action: "deny", rules });
  return (tool, amount) => engine.evaluatePolicy("did:bench", { tool, amount }).allowed;
}

export const PEERS = { "OPA wasm": opaWasm, "Cedar wasm": cedarWasm, casbin, Microsoft: microsoft };
