import { constants } from "node:os";
import { Gateway, refuseMessage, type GatewaySettings } from "./gateway.ts";
import { ERRORS } from "./json-rpc.ts";
import { onLines, TOO_LONG } from "./lines.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const SIGNALLED = 128;

/** Serves the client on standard input and output, and ends this process the way that the server ends. */
export async function serve(settings: GatewaySettings): Promise<never> {
  const { stdin, stdout, stderr } = process;
  const gateway = new Gateway(settings);
  const { upstream } = gateway;
  onLines(
    stdin,
    (line) => gateway.fromClient(line),
    () => refuseMessage(ERRORS.invalidRequest, TOO_LONG),
  );
  const clientEnded = (): void => void gateway.clientEnded();
  stdin.on("end", clientEnded).on("error", clientEnded);
  stdout.on("error", clientEnded);
  stderr.on("error", () => {});
  for (const signal of SIGNALS) process.on(signal, () => upstream.kill(signal));

  const exit = await upstream.exited.finally(async () => {
    stdin.destroy();
    for (const signal of SIGNALS) process.removeAllListeners(signal);
    await gateway.close();
    await settings.pawly.close();
  });
  await new Promise((resolve) => stdout.write("", resolve));
  if (typeof exit === "number") process.exit(exit);
  // Node would open its debugger on this one.
  if (exit !== "SIGUSR1") process.kill(process.pid, exit);
  process.exit(SIGNALLED + constants.signals[exit]);
}
