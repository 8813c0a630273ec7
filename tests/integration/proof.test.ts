import { generateKeyPairSync, sign, verify as verifySignature } from "node:crypto";
import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { lockLedger } from "@/lib/ledger/head.ts";
import { appendParameters, withAppend } from "@/lib/ledger/append.ts";
import { applyRetention } from "@/lib/erasure/apply-retention.ts";
import { sha256 } from "@/lib/platform/ids.ts";
import { exportLedger } from "@/lib/proof/export-ledger.ts";
import { sealAllLedgers } from "@/lib/proof/seal-all.ts";
import { sealNow } from "@/lib/proof/seal.ts";
import { signerOf } from "@/lib/proof/signing-key.ts";
import { checkpointText, contentsText, readCheckpoint } from "@/sdk/src/core/proof/checkpoint.ts";
import { provesConsistency } from "@/sdk/src/core/proof/merkle.ts";
import { signNote, verifierKey } from "@/sdk/src/core/proof/note.ts";
import { LineSplitter } from "@/sdk/src/core/audit/lines.ts";
import { verifyFile } from "@/sdk/src/core/proof/verify.ts";
import { PolicyService } from "@/sdk/src/index.ts";
import { cloudAgent, REFUND, REPLY } from "../support/agent.ts";
import { addProject, apiClient, OWNER } from "../support/api.ts";
import { dumpDatabase, useConsole } from "../support/console.ts";
import { damageOf } from "../support/damage.ts";
import { download, editLedger, linesAt, saved, verify } from "../support/ledger.ts";
import { addChannel, LOOPBACK_ALLOWED, outboxAtRest } from "../support/notifications.ts";
import { PAWPRINT } from "../support/pawprint.ts";

const world = useConsole(() => LOOPBACK_ALLOWED);
const get = (path) => world.project.api.ok("GET", world.project.path + path);
const send = (method, path, body?) => world.project.api.send(method, world.project.path + path, body);
const exported = () => linesAt(world.project, "/ledger/export");
const erase = (id) => send("DELETE", `/receipts/${id}/content`);
const edited = (line, changes) => JSON.stringify({ ...JSON.parse(line), ...changes });
const faultOf = async (...given) => (await verify(...given)).fault;
/** The same console after a restart, or a second one on its database. */
const anotherInstance = (more = {}) => ({ ...world.platform, state: new Map(), ...more });
const ours = () => `project_id = '${world.project.id}'`;
const ourTree = () => `ledger_id = '${world.project.id}'`;

/** Records 3 to 7: asked, edited, approved, started and completed. */
async function refunded() {
  const { pawly } = cloudAgent(world.project);
  const { actionId } = await pawly.execute({ ...REFUND, objective: "refund 张三\u2028now" });
  await world.project.approve(actionId, { args: { amount: 30 }, note: "Half is fair" });
  await pawly.resume(actionId);
  await pawly.flush();
  return actionId;
}

function pad(count) {
  const entries = Array.from({ length: count }, () => ({ type: "paused", source: "console" }));
  return world.platform.db.transaction(async (tx) =>
    tx.sql(
      `${withAppend()} SELECT 1`,
      appendParameters(world.project.id, await lockLedger(tx, world.project.id), entries),
    ),
  );
}

function forged(line) {
  const { salt, content } = JSON.parse(line);
  const lie = content.replace("Half", "All");
  return edited(line, { content: lie, content_hash: sha256(salt + lie) });
}

const FORGE = `UPDATE ledger_events SET content = replace(content, 'Half', 'All'),
  content_hash = encode(sha256(convert_to(salt || replace(content, 'Half', 'All'), 'UTF8')), 'hex')`;

function quietLog() {
  const log = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => log.mockRestore());
  return log;
}

describe("an export", () => {
  test("covers all that was acknowledged, however it is saved, and says what was not checked", async () => {
    await refunded();
    await pad(2_100);
    const lines = await exported();
    const result = await verify(lines);
    expect(result).toMatchObject({ exitCode: 0, checkpoint: { size: 2_107, ledger: world.project.id } });
    expect(result.text).toMatch(/Not checked:\n.*--key\.\n.*--checkpoint\./);
    expect(await verify(`\uFEFF${lines.join("\r\n")}\r\n\r\n`)).toEqual(result);
    expect((await verify(await download(world.project, "/v1/activity/export"))).exitCode).toBe(0);
  });

  test("has its first changed, missing, moved or added record named", async () => {
    await refunded();
    await pad(6);
    const lines = await exported();
    const { salt, content } = JSON.parse(lines[5]);
    const at = (code, position) => ({ code, position, line: position + 1 });
    const changes = [
      { content: content.replace("Half", "All") },
      { type: "rejected" },
      { source: "agent" },
      { action_id: null },
      { recorded_at: "2020-01-01T00:00:00.000Z" },
      { salt: salt + content.slice(0, 5), content: content.slice(5) },
      { content: null },
      { approved_by: "someone" },
      { proof: [] },
    ];
    for (const change of changes)
      expect(await faultOf(lines.with(5, edited(lines[5], change))), Object.keys(change)[0]).toMatchObject(
        at("changed", 5),
      );
    expect(await faultOf(lines.with(5, forged(lines[5])))).toMatchObject(at("changed", 5));
    expect(await faultOf(lines.with(5, edited(lines[5], { salt: null, content: null })))).toMatchObject(
      at("unrecorded_erasure", 5),
    );
    for (let seq = 1; seq < 13; seq++) {
      expect(await faultOf(lines.toSpliced(seq, 1))).toMatchObject(at("missing", seq));
      expect(await faultOf(lines.toSpliced(seq, 2, lines[seq + 1], lines[seq]))).toMatchObject(
        at("reordered", seq),
      );
      expect(await faultOf(lines.toSpliced(seq + 1, 0, lines[seq]))).toMatchObject(at("added", seq + 1));
      expect(await faultOf(lines.slice(0, seq + 1))).toMatchObject(at("cut_off", seq + 1));
    }
    expect(await faultOf(lines.join("\n").slice(0, -9))).toMatchObject(at("cut_off", 13));
    expect(await faultOf([...lines, edited(lines[13], { seq: 14 })])).toMatchObject({
      code: "added",
      line: 15,
    });
    expect(await faultOf(lines.slice(1))).toMatchObject({ code: "bad_header" });
    expect(await faultOf([lines[0].replace("\\n13\\n", "\\n12\\n"), ...lines.slice(1, -1)])).toMatchObject({
      code: "bad_signature",
    });
    for (const other of ["", '{"action_id":"a","data":{}}']) expect((await verify(other)).exitCode).toBe(2);
  });

  test("names a record that was changed in the database along with its hash", async () => {
    await refunded();
    await get("/ledger/checkpoint");
    await editLedger(world.platform, `${FORGE} WHERE ${ours()}`);
    expect(await faultOf(await exported())).toMatchObject({ code: "changed", position: 5 });
  });

  test("shows an operator's rewrite to whoever kept a checkpoint", async () => {
    const id = await refunded();
    const old = await exported();
    const kept = await get("/ledger/checkpoint");
    const pins = [
      "--key",
      (await get("/ledger")).public_key,
      "--checkpoint",
      saved(kept.checkpoint.replaceAll("\n", "\r\n")),
    ];
    await pad(3);
    expect(await verify(await exported(), ...pins)).toMatchObject({ exitCode: 0, not_checked: [] });
    expect((await verify(await linesAt(world.project, `/receipts/${id}/proof`), ...pins)).text).toContain(
      "?since=7",
    );
    expect(
      (await verify(await linesAt(world.project, `/receipts/${id}/proof?since=7`), ...pins)).exitCode,
    ).toBe(0);
    const later = await get("/ledger/consistency?from=7");
    expect(provesConsistency(sha256, kept, later.latest, later.proof)).toBe(true);
    expect((await send("GET", "/ledger/consistency?from=11")).status).toBe(400);
    expect(await faultOf(old, "--checkpoint", saved(JSON.stringify(later.latest, null, 2)))).toMatchObject({
      code: "behind_checkpoint",
    });
    expect(await faultOf(await download(world.project, "/v1/activity/export"), ...pins)).toMatchObject({
      code: "wrong_ledger",
    });
    const stranger = "pawly+" + "0".repeat(8) + "+" + "A".repeat(44);
    expect((await verify(old, "--key", stranger)).error.code).toBe("invalid_key");

    const log = quietLog();
    const forget = ["ledger_trees", "ledger_tiles", "ledger_checkpoints"].map(
      (table) => `DELETE FROM ${table} WHERE ${ourTree()}`,
    );
    await editLedger(world.platform, [`${FORGE} WHERE ${ours()}`, ...forget].join(";"));
    // The console that signed the old history won't sign the new one. After a restart it can't know.
    expect((await send("GET", "/ledger/export")).body.error.code).toBe("ledger_mismatch");
    const { body } = await exportLedger(
      { platform: anotherInstance(), project: world.project, role: "owner" },
      {},
    );
    let rewritten = "";
    for await (const piece of body) rewritten += piece;
    expect((await verify(rewritten, ...pins.slice(0, 2))).exitCode).toBe(0);
    expect(await faultOf(rewritten, ...pins)).toMatchObject({ code: "history_rewritten" });
    await sealAllLedgers(world.platform);
    expect(log.mock.calls.join()).toContain("is not being sealed");
  });

  test("signed with another key fails against the pinned one", async () => {
    const { publicKey, privateKey } = generateKeyPairSync("ed25519");
    const key = verifierKey(sha256, publicKey.export({ type: "spki", format: "der" }).subarray(-32));
    const [header, ...records] = await exported();
    const { checkpoint: real, public_key } = JSON.parse(header);
    const checkpoint = signNote(checkpointText(readCheckpoint(real)), key, (text) =>
      sign(null, text, privateKey),
    );
    const resigned = [edited(header, { public_key: key, checkpoint }), ...records];
    expect((await verify(resigned)).text).toContain("anyone could have made both");
    expect(await faultOf(resigned, "--key", saved(`${public_key}\n`))).toMatchObject({ code: "wrong_key" });
    expect(await faultOf(resigned, "--checkpoint", saved(header))).toMatchObject({ code: "wrong_key" });
    expect(await faultOf([edited(header, { checkpoint }), ...records])).toMatchObject({
      code: "bad_signature",
    });
  });
});

test("no damage to an export or a proof verifies, and each gets a verdict", async () => {
  const { pawly } = cloudAgent(world.project);
  const other = (await pawly.execute({ ...REPLY, objective: "Mis\ufffdread" })).actionId;
  const id = await refunded();
  const before = await exportLedger({ platform: world.platform, project: world.project, role: "viewer" }, {});
  const proof = await linesAt(world.project, `/receipts/${id}/proof?since=3`);
  const otherProof = await linesAt(world.project, `/receipts/${other}/proof`);
  const whole = await exported();
  await erase(id);
  const erasedMeanwhile = (await Readable.from(before.body).toArray()).join("").trimEnd().split("\n");
  const erasedProof = await linesAt(world.project, `/receipts/${id}/proof`);
  const foreign = await linesAt(await addProject(world.project), "/ledger/export");

  const crypto = { sha256, verify: (key, text, signature) => verifySignature(null, text, key, signature) };
  const verdictOn = (lines) => {
    const splitter = new LineSplitter();
    const read = [...splitter.push(Buffer.from(lines.join("\n"))), ...splitter.end()];
    try {
      verifyFile(crypto, () => read);
      return "verified";
    } catch (error) {
      return error.place || error.code === "invalid_file" ? "refused" : error.stack;
    }
  };
  for (const lines of [whole, proof, erasedMeanwhile, erasedProof]) {
    expect(verdictOn(lines)).toBe("verified");
    const damage = damageOf(lines, [...foreign, ...otherProof]);
    const property = fc.property(damage, (file) => {
      expect(verdictOn(file)).toBe("refused");
    });
    fc.assert(property, {
      seed: 1,
      numRuns: Number(process.env.DAMAGE_RUNS ?? 300),
      endOnFailure: true,
    });
  }

  const { checkpoint } = JSON.parse(proof[0]);
  const closing = erasedMeanwhile.at(-2);
  const slips = {
    "a field given twice": whole.with(3, whole[3].replace("{", '{"content":"a lie",')),
    "a character that hashes alike": whole.with(3, whole[3].replace("\ufffd", "\\ud800")),
    "words under the signature": proof.with(0, edited(proof[0], { checkpoint: `${checkpoint}Audited` })),
    "a line under the signature": proof.with(0, edited(proof[0], { checkpoint: `${checkpoint}Audited\n` })),
    "a header's field of another type": proof.with(0, edited(proof[0], { checkpoint: [checkpoint] })),
    "a header that is no text": proof.with(0, edited(proof[0], { format: { toString: 1 } })),
    "a made-up consistency proof": proof.with(0, edited(proof[0], { consistency: { size: 3, proof: [] } })),
    "a field added to the closing line": erasedMeanwhile.with(-2, edited(closing, { audited: true })),
  };
  for (const [slip, lines] of Object.entries(slips))
    expect.soft(await verdictOn(lines), slip).toBe("refused");
});

describe("a receipt", () => {
  test("has a proof that tells its story, and from which no event can be dropped", async () => {
    const id = await refunded();
    const lines = await linesAt(world.project, `/receipts/${id}/proof`);
    const { exitCode, text } = await verify(lines);
    expect(exitCode).toBe(0);
    expect(text).toMatch(
      new RegExp(
        `"amount":40[^]*changed to: {"amount":30}[^]*record 5: approved by ${OWNER.email}\n +note: "Half`,
      ),
    );
    expect(await faultOf(lines.with(3, forged(lines[3])))).toMatchObject({
      code: "changed",
      position: 5,
      line: 4,
    });
    expect(await faultOf(lines.toSpliced(2, 1))).toMatchObject({ code: "missing", position: 4 });
    expect(await faultOf(lines.slice(0, -1))).toMatchObject({ code: "cut_off", position: 7 });
    expect(await faultOf(lines.with(3, edited(lines[3], { salt: null, content: null })))).toMatchObject({
      code: "unrecorded_erasure",
      line: 4,
    });
    expect(await faultOf([lines[0].replace(" 6 7", " 6"), ...lines.slice(1, -1)])).toMatchObject({
      code: "bad_signature",
    });
    // Even the key's holder can't leave out an event in the middle.
    const checkpoint = readCheckpoint(JSON.parse(lines[0]).checkpoint);
    const contents = (await signerOf(world.platform)).sign(contentsText(checkpoint, id, [3, 5, 6, 7]));
    expect((await faultOf(lines.with(0, edited(lines[0], { contents })).toSpliced(2, 1))).message).toContain(
      "Event 2",
    );
  });

  const inState = (from, to) => `UPDATE actions SET state = replace(state, '${from}', '${to}') WHERE OURS`;
  test.each([
    ["its stored copy", inState("Half", "All"), "differs from its events in: answer"],
    ["its listed status", "UPDATE actions SET status = 'rejected' WHERE OURS", "in: status"],
    ["its stored copy's JSON", inState("}", ""), "ruined"],
    ["an event and its hash", `${FORGE} WHERE OURS`, "Record 5 was changed"],
    ["its row", "DELETE FROM actions WHERE OURS", "was deleted"],
    [
      "an event",
      "UPDATE ledger_events SET content = replace(content, 'Half', 'All') WHERE OURS",
      "Record 5 was changed",
    ],
    ["all of it, hashes too", `${FORGE} WHERE OURS; ${inState("Half", "All")}`, "Record 5 was changed"],
    [
      "an event's content",
      "UPDATE ledger_events SET content = NULL, salt = NULL WHERE OURS AND seq = 4",
      "no erasure",
    ],
    ["its last event", "DELETE FROM ledger_events WHERE OURS AND seq = 7", "4 of its 5 events"],
  ])("says so after a hand edit of %s", async (_, statements, problem) => {
    const id = await refunded();
    await get("/ledger/checkpoint");
    expect(await world.project.search("half")).toHaveLength(1);
    expect(await world.project.receipt(id)).toMatchObject({ proof: { state: "verified" }, alerts: [] });
    await editLedger(world.platform, statements.replaceAll("OURS", ours()));
    const receipt = await world.project.receipt(id);
    expect(receipt.proof).toMatchObject({ state: "mismatch", problem: expect.stringContaining(problem) });
    expect(receipt.alerts[0]).toMatchObject({ level: "error", code: "ledger_mismatch" });
    expect(JSON.stringify(receipt.timeline)).not.toContain("All is fair");
    if (!statements.includes(";"))
      expect(receipt).toMatchObject({ status: "completed", answer: { note: "Half is fair" } });
  });
});

describe("sealing", () => {
  test("by several instances at once gives one history", async () => {
    const seals = await Promise.all(
      [700, 1, 40, 900].map((count) => pad(count).then(() => sealNow(anotherInstance(), world.project.id))),
    );
    const lines = await exported();
    for (const { note } of seals) expect((await verify(lines, "--checkpoint", saved(note))).exitCode).toBe(0);
  });

  test.each([
    [
      "a changed tree",
      () => `UPDATE ledger_tiles SET hashes = overlay(hashes PLACING sha256('') FROM 1) WHERE ${ourTree()}`,
      "not the one",
    ],
    ["a lost tree", () => `DELETE FROM ledger_trees WHERE ${ourTree()}`, "its tree has 0 records"],
    ["a shortened ledger", () => `UPDATE ledger_heads SET size = 1 WHERE ${ours()}`, "it has 1 records"],
    ["a gap", () => `UPDATE ledger_heads SET size = 3 WHERE ${ours()}`, "record 3 is missing"],
  ])("stops at %s, even after a restart", async (_, statement, problem) => {
    quietLog();
    await sealAllLedgers(world.platform);
    await world.platform.db.script(statement());
    onTestFinished(() => world.platform.db.script(`UPDATE ledger_heads SET size = 2 WHERE ${ours()}`));
    await expect(sealNow(anotherInstance(), world.project.id)).rejects.toThrow(problem);
    expect((await get("/ledger")).problem).toContain(problem);
  });

  test("under another secret says so, and makes no new key", async () => {
    const { public_key } = await get("/ledger");
    const log = quietLog();
    await sealAllLedgers(anotherInstance({ secret: "another" }));
    expect(log.mock.calls.join()).toContain("original PAWLY_SECRET");
    expect((await signerOf(anotherInstance())).publicKey).toBe(public_key);
    expect(await dumpDatabase(world.platform)).not.toContain("PRIVATE KEY");
  });

  test("sends a checkpoint to the webhooks that ask, at most every ten minutes", async () => {
    quietLog();
    await sealAllLedgers(world.platform);
    const [asking, other] = [
      await addChannel(world.project, "webhook", { events: ["ledger.checkpoint"] }),
      await addChannel(world.project, "webhook"),
    ];
    await world.platform.db.script(
      `UPDATE ledger_checkpoints SET kept_at = kept_at - interval '10 minutes' WHERE ${ourTree()}`,
    );
    await Promise.all([sealAllLedgers(world.platform), sealAllLedgers(anotherInstance())]);
    await pad(1);
    await sealAllLedgers(world.platform);
    await outboxAtRest(world.platform, world.project);
    expect([asking.events(), other.events()]).toMatchObject([
      [{ type: "ledger.checkpoint", data: { size: 4 } }],
      [],
    ]);
    expect(
      (await verify(await exported(), "--checkpoint", saved(asking.receiver.requests[0].body))).continues
        .size,
    ).toBe(4);
    expect((await get("/ledger/checkpoints?limit=1")).items).toMatchObject([{ size: 4 }]);
  });
});

describe("erasure", () => {
  test("leaves nothing in any table, and every proof valid", async () => {
    const { project, platform } = world;
    const marker = "zebrafinch";
    const channel = await addChannel(project, "webhook");
    channel.receiver.answerWith(400, `Not for ${marker}`);
    const { pawly } = cloudAgent(project, { skills: { issue_refund: () => ({ marker }) } });
    const { actionId } = await pawly.execute({
      capability: "issue_refund",
      objective: `refund ${marker}`,
      args: { [marker]: marker, amount: 40 },
      context: { marker },
      runId: marker,
      onBehalfOf: marker,
      idempotencyKey: marker,
    });
    expect((await erase(actionId)).body.error.code).toBe("not_ended");
    await send("POST", `/reviews/${actionId}/comments`, { text: marker });
    await project.approve(actionId, {
      note: marker,
      args: { more: marker },
      grant: { condition: `context.marker == "${marker}"` },
    });
    await pawly.resume(actionId);
    await pawly.flush();
    await outboxAtRest(platform, project);
    expect(await project.search(marker)).toHaveLength(1);
    const before = await project.receipt(actionId);
    const kept = saved((await get("/ledger/checkpoint")).checkpoint);

    const { body: after } = await erase(actionId);
    expect(await dumpDatabase(platform)).not.toMatch(
      new RegExp(`${marker}|${Buffer.from(marker).toString("hex")}`),
    );
    const { status, agent, capability, created_at, updated_at } = before;
    const left = {
      status,
      agent,
      capability,
      created_at,
      updated_at,
      args: {},
      erased: { by: { name: OWNER.email } },
    };
    expect([after, ...(await project.search()), ...(await project.search(`agent:${agent}`))]).toMatchObject([
      left,
      left,
      left,
    ]);
    expect(await project.search(marker)).toEqual([]);
    expect((await erase(actionId)).body.version).toBe(after.version);
    expect(await verify(await exported(), "--checkpoint", kept)).toMatchObject({
      exitCode: 0,
      erased: before.version,
    });
    expect((await verify(await linesAt(project, `/receipts/${actionId}/proof`))).text).toContain(
      `erased by ${OWNER.email}`,
    );
    expect((await project.receipt(actionId)).proof.state).toBe("verified");
    expect((await project.api.ok("GET", "/v1/activity?limit=2")).items).toMatchObject([
      { type: "receipt_erased" },
      { type: "grant_revoked" },
    ]);
  });

  test("frees neither a key nor a limit", async () => {
    const { pawly, runs } = cloudAgent(world.project, {
      pawprint: `${PAWPRINT}limits: [{ name: one, capability: safe_reply, max: 1, then: never }]`,
    });
    const call = { ...REPLY, idempotencyKey: "once" };
    const { actionId } = await pawly.execute(call);
    await pawly.flush();
    expect((await erase(actionId)).status).toBe(200);
    expect(await pawly.execute(call)).toMatchObject({ status: "completed", actionId, result: undefined });
    expect((await pawly.execute({ ...call, args: {} })).error.code).toBe("idempotency_conflict");
    expect((await pawly.execute(REPLY)).status).toBe("blocked");
    expect(runs).toHaveLength(1);
  });

  test("is not undone by an agent's later report", async () => {
    const { pawly } = cloudAgent(world.project, { policy: PolicyService.local() });
    const { actionId } = await pawly.execute(REPLY);
    await pawly.flush();
    const last = (await world.project.receipt(actionId)).timeline.at(-1);
    const { body: erased } = await erase(actionId);
    const commands = [{ op: "report", event: { ...last, version: 9 } }];
    const { url, apiKey } = world.project;
    expect(
      (await apiClient(url, apiKey).ok("POST", "/v1/agent/commands", { agent: last.agent, commands }))
        .replies,
    ).toEqual([{}]);
    expect(await world.project.receipt(actionId)).toMatchObject({
      version: erased.version,
      source: "agent",
      timeline: [],
    });
  });

  test("during an export leaves it valid", async () => {
    const id = await refunded();
    const { body } = await exportLedger(
      { platform: world.platform, project: world.project, role: "viewer" },
      {},
    );
    await erase(id);
    let text = "";
    for await (const piece of body) text += piece;
    const lines = text.trimEnd().split("\n");
    expect(await verify(lines)).toMatchObject({ exitCode: 0, erased: 5, checkpoint: { size: 7 } });
    expect(await faultOf(lines.slice(0, -1))).toMatchObject({ code: "cut_off" });
    expect(await faultOf(lines.slice(0, -2))).toMatchObject({ code: "unrecorded_erasure", position: 3 });
    expect(await faultOf(lines.with(-1, lines.at(-1).replace("[3,", "[2,3,")))).toMatchObject({
      code: "changed",
      position: 8,
    });
  });

  test("by retention is off at first, then takes what has ended and is old, and keeps evidence", async () => {
    const { project, platform } = world;
    quietLog();
    const { pawly } = cloudAgent(project, { pawprint: `${PAWPRINT}review: { expires_after: 7d }` });
    const waiting = (await pawly.execute(REFUND)).actionId;
    const [altered] = await Promise.all(
      Array.from({ length: 120 }, (_, n) => pawly.execute({ ...REPLY, args: { n, bird: `finch${n}x` } })),
    );
    await pawly.flush();
    await platform.db.script(
      `UPDATE actions SET state = replace(state, 'done', 'undone') WHERE id = '${altered.actionId}'`,
    );
    expect((await erase(altered.actionId)).body.error.code).toBe("ledger_mismatch");
    expect(await project.search("finch77x")).toHaveLength(1);
    const erasedCount = async () => {
      await applyRetention(platform);
      return (await project.search()).filter(({ erased }) => erased?.reason === "retention").length;
    };
    const now = Date.now;
    let hoursLater = 36;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now() + hoursLater * 3_600_000);
    onTestFinished(() => clock.mockRestore());

    expect([(await get("/retention")).days, await erasedCount()]).toEqual([null, 0]);
    for (const days of [0, 1.5, "1", undefined])
      expect((await send("PUT", "/retention", { days })).status).toBe(400);
    await send("PUT", "/retention", { days: 2 });
    expect([await get("/retention/preview?days=2"), await erasedCount()]).toEqual([
      { receipts: 0, at_least: false },
      0,
    ]);
    expect((await get("/retention/preview?days=1")).receipts).toBe(120);
    await send("PUT", "/retention", { days: 1 });
    expect([await erasedCount(), await get("/retention")]).toEqual([119, { days: 1, skipped: 1 }]);
    expect(await project.search("finch77x")).toEqual([]);
    expect((await project.receipt(waiting)).args).toEqual(REFUND.args);
    await project.reject(waiting);
    hoursLater += 36;
    expect(await erasedCount()).toBe(120);
    expect(await verify(await exported())).toMatchObject({ exitCode: 0, erased: 240 });
    expect((await project.api.ok("GET", "/v1/activity?limit=1")).items).toMatchObject([
      { type: "retention_changed", data: { days: 1, was: 2 } },
    ]);
  });
});
