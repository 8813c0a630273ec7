import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { simpleParser } from "mailparser";
import { SMTPServer } from "smtp-server";

export interface ReceivedMail {
  /** The envelope's recipients: who really gets it, whatever the headers say. */
  to: string[];
  subject: string;
  text: string;
  /** Each header's line as it was sent, by its name in lower case. */
  headers: Record<string, string>;
}

/** A real SMTP server on loopback. Give a console its `settings`, and `stop` it afterwards. */
export async function startSmtpServer() {
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ["STARTTLS"],
    disableReverseLookup: true,
    closeTimeout: 1,
    onRcptTo({ address }, _session, done) {
      const responseCode = smtp.refuse(address);
      done(responseCode ? Object.assign(new Error("Not taken"), { responseCode }) : undefined);
    },
    onData(stream, { envelope }, done) {
      const to = envelope.rcptTo.map(({ address }) => address);
      simpleParser(stream).then(({ subject = "", text = "", headerLines }) => {
        const objection = smtp.objectTo(text);
        if (objection) return done(Object.assign(new Error(objection), { responseCode: 554 }));
        const headers = Object.fromEntries(headerLines.map(({ key, line }) => [key, line]));
        smtp.mails.push({ to, subject, text, headers });
        done();
      }, done);
    },
  });
  // A console that is killed resets its connections.
  server.on("error", () => {});
  await once(server.listen(0, "127.0.0.1"), "listening");
  const smtp = {
    settings: {
      PAWLY_SMTP_URL: `smtp://127.0.0.1:${(server.server.address() as AddressInfo).port}`,
      PAWLY_MAIL_FROM: "Pawly <pawly@example.com>",
    },
    mails: [] as ReceivedMail[],
    mailsTo: (address: string) => smtp.mails.filter(({ to }) => to.includes(address)),
    /** Replace it to refuse a recipient with an SMTP code: 451 for now, 550 for good. */
    refuse: (_address: string): number | undefined => undefined,
    /** Replace it to refuse a mail for its text, in these words. */
    objectTo: (_text: string): string | undefined => undefined,
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
  return smtp;
}
