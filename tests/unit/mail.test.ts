import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { createTransport } from "nodemailer";
import { expect, onTestFinished, test } from "vitest";
import { sendMail, withDefaults } from "@/lib/mail/send-mail.ts";
import { readConfig } from "@/lib/platform/config.ts";
import type { Platform } from "@/lib/platform/platform.ts";
import { startSmtpServer } from "../support/smtp.ts";

const MAIL = { to: "ann@example.com", subject: "Hello", text: "Hi" };
const consoleWith = (settings) => ({ config: readConfig(settings) }) as Platform;

test("a subject can't add a header or a recipient", async () => {
  const smtp = await startSmtpServer();
  onTestFinished(smtp.stop);
  await sendMail(consoleWith(smtp.settings), { ...MAIL, subject: "Hello\r\nBcc: eve@example.com" });
  expect(smtp.mails).toMatchObject([{ to: [MAIL.to], subject: "Hello Bcc: eve@example.com", text: "Hi\n" }]);
  expect(smtp.mails[0].headers.bcc).toBeUndefined();
});

test("the timeouts reach nodemailer, beside the operator's own options", () => {
  const { options } = createTransport(withDefaults("smtp://ann:p%40ss@127.0.0.1:25?socketTimeout=5"));
  expect(options).toMatchObject({ greetingTimeout: 10_000, socketTimeout: 5, auth: { pass: "p@ss" } });
});

test.each([
  ["smtp://ann:pass@mail.example", true],
  ["smtp://ann:pass@mail.example?requireTLS=false", false],
  ["smtp://ann:pass@127.0.0.1", undefined],
  ["smtp://mail.example", undefined],
])("a password crosses no network in the clear: %s", (url, requireTLS) => {
  expect(createTransport(withDefaults(url)).options.requireTLS).toBe(requireTLS);
});

test("a server that never greets is given up on", async () => {
  const silent = createServer((socket) => socket.resume());
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void silent.close());
  const PAWLY_SMTP_URL = `smtp://127.0.0.1:${(silent.address() as AddressInfo).port}?greetingTimeout=50`;
  const platform = consoleWith({ PAWLY_SMTP_URL, PAWLY_MAIL_FROM: "pawly@example.com" });
  await expect(sendMail(platform, MAIL)).rejects.toThrow("Greeting never received");
});
