import { once } from "node:events";
import { createServer } from "node:https";
import { expect, onTestFinished, test } from "vitest";
import { setUpConsole } from "../support/api.ts";
import { makeCertificate } from "../support/certificate.ts";
import { LOOPBACK_ALLOWED } from "../support/notifications.ts";
import { consoleProcess } from "../support/processes.ts";
import { freshSettings } from "../support/storage.ts";

test("a webhook goes over TLS, and only to a trusted certificate for its own name", async () => {
  const [trusted, unknown] = [makeCertificate("localhost"), makeCertificate("localhost")];
  // Node reads its extra authorities only as it starts.
  const settings = { ...(await freshSettings()), ...LOOPBACK_ALLOWED, NODE_EXTRA_CA_CERTS: trusted.path };
  const { api, path } = await setUpConsole((await consoleProcess(settings)).url);

  async function sendTest(host: string, { key, cert }) {
    const namesAsked = [];
    const server = createServer({ key, cert }, ({ socket }, response) => {
      namesAsked.push(socket.servername);
      response.end();
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    const url = `https://${host}:${server.address().port}/hook`;
    const { id } = await api.ok("POST", `${path}/channels`, { kind: "webhook", name: "Ours", url });
    const { status, detail } = await api.ok("POST", `${path}/channels/${id}/test`);
    return { status, detail, namesAsked };
  }
  const untrusted = (code: string) => ({
    status: "failed",
    detail: `The receiver's certificate is not trusted (${code}).`,
    namesAsked: [],
  });

  expect(await sendTest("localhost", trusted)).toEqual({
    status: "delivered",
    detail: null,
    namesAsked: ["localhost"],
  });
  expect(await sendTest("127.0.0.1", trusted)).toEqual(untrusted("ERR_TLS_CERT_ALTNAME_INVALID"));
  expect(await sendTest("localhost", unknown)).toEqual(untrusted("DEPTH_ZERO_SELF_SIGNED_CERT"));
});
