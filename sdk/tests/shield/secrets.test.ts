import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { Json } from "../../src/core/json.ts";
import { Shield } from "../../src/core/shield/secrets.ts";
import { beginKey, card, endKey, groupedCard, keyLine, stripeKey, tokens } from "./fakes.ts";

const shield = new Shield(["member_number"]);
const masked = (text: string) => shield.mask(text).value;
const maskCall = (args: Json) => shield.mask(args, shield.reveal(args)).value;

describe("named keys", () => {
  test.each(
    `password db_password PGPASSWORD newPassword password_confirmation password2 apiKey X-Api-Key OPENAI_API_KEY
     apikey token accessToken refresh_token client_secret AWS_SECRET_ACCESS_KEY privateKey Authorization Set-Cookie
     credentials cvv DB_PASS 密码 member_number memberNumber MEMBERNUMBER old_member_numbers`.split(/\s+/),
  )("%s holds a secret", (key) => {
    expect(shield.mask({ [key]: "x" }).secrets).toEqual([
      { path: [key], kind: expect.any(String), expected: true },
    ]);
  });

  test.each(
    `max_tokens page_token nextPageToken token_count tokens key idempotency_key public_key sort_key secret_name
     secretary author passenger boarding_pass has_password password_policy authorization_url PWD number`.split(
      /\s+/,
    ),
  )("%s does not", (key) => {
    expect(shield.mask({ [key]: "x" }).secrets).toEqual([]);
  });

  test.each([1234, true, ["a"], { a: 1 }].map((value) => [value]))(
    "a value of %j is masked whole",
    (password) => {
      expect(shield.mask({ password }).value).toEqual({ password: "[secret:password]" });
    },
  );

  test("an empty value stays", () => {
    expect(shield.mask({ password: "", token: null }).secrets).toEqual([]);
  });

  test("a name and value pair is a named key", () => {
    const { value } = shield.mask([
      { name: "DB_PASSWORD", value: "x" },
      { name: "PORT", value: "80" },
    ]);
    expect(value.map((pair) => pair.value)).toEqual(["[secret:password]", "80"]);
  });
});

describe("text", () => {
  test.each(Object.entries(tokens))("%s", (kind, token) => {
    expect(shield.mask({ notes: [`use ${token} now`] })).toEqual({
      value: { notes: [`use [secret:${kind}] now`] },
      secrets: [{ path: ["notes", 0], kind, expected: false }],
    });
    expect(masked(`a\\n${token}`)).not.toContain(token.slice(-12));
    expect(masked(`q=a%20${token}`)).not.toContain(token.slice(-12));
  });

  test.each([
    "PASSWORD=§ ./start",
    "export DB_PASSWORD='§'",
    "cli --password § --verbose",
    "cli --api-key=§",
    '{"api_key": "§", "n": 1}',
    String.raw`{\"password\":\"§\"}`,
    "db:\n  password: §\n",
    'password = "§"',
    "postgres://app:§@db.example/main",
    "redis://:§@cache.example",
    "https://example.com/?access_token=§&page=2",
    "Server=db;Pwd=§;",
    'curl -H "Authorization: Bearer §" example.com',
    "Authorization: token §",
    "curl -u ann:§ example.com",
    "mysql -u root -p§ shop",
    "sshpass -p § ssh host",
    "Cookie: §; b=§",
    "my password is §, thanks",
    "member_number=§",
  ])("only the value goes from %s", (template) => {
    for (const secret of ["hunter2", "Tr0ub4dor!x$y"]) {
      expect(masked(template.replaceAll("§", () => secret)).replace(/\[secret:\w+\]/g, "§")).toBe(template);
    }
  });

  test.each([
    [`Basic ${btoa("ann:pw")}`, "Basic [secret:basic_auth]"],
    ["password: swordfish", "password: [secret:password]"],
    ['{"password": "correct horse battery"}', '{"password": "[secret:password]"}'],
    ["https://ann:p@ss@example.com", "https://ann:[secret:password]@example.com"],
    [`${beginKey}\n${keyLine}\nab==\n${endKey}\n`, "[secret:private_key]\n"],
    [`"${beginKey}\\n${keyLine}\\n${endKey}"`, '"[secret:private_key]"'],
    [`${beginKey}\n${keyLine}`, "[secret:private_key]"],
    [`use ${groupedCard}.`, "use [secret:card_number]."],
    [`my card is ${card}`, "my card is [secret:card_number]"],
  ])("%j", (text, expected) => {
    expect(masked(text)).toBe(expected);
  });

  test.each([
    "550e8400-e29b-41d4-a716-446655440000",
    "9fceb02d0ae598e95dc970b74767f19372d61af8",
    "2025-01-15T10:30:00.000Z 1736937000000 1736937000000000",
    "ISBN 978-0-306-40615-7",
    `order ${card}`,
    card,
    "card 4242 4242 4242 4241",
    "Forgot password: please help me",
    "Invalid token: expired",
    "the bearer of bad news wants the Basic subscription",
    "task-management-application-for-teams risk_test_assessment2024",
    "password: string",
    "token = request.token",
    "{ token: process.env.TOKEN, apiKey: apiKey, n: 1 }",
    "const password = readPassword();",
    "max_tokens=100&page_token=abc123",
    "arn:aws:secretsmanager:eu-west-1:123456789012:secret:prod-db1",
    "https://example.com:8080/a@b",
    "docker run -u 1000:1000 -p 80:80 app",
    "psql --no-password shop",
  ])("%j is ordinary", (text) => {
    expect(masked(text)).toBe(text);
  });

  test.each([
    ["PASSWORD='correct horse battery' ./start", "PASSWORD='§' ./start"],
    ['echo "a" && cli --password "correct horse" -v', 'echo "a" && cli --password "§" -v'],
    ["db:\n  password: 'correct horse'\n", "db:\n  password: '§'\n"],
    ['It\'s password="Tr0ub4dor 9x!"', 'It\'s password="§ §"'],
    ["docker run -e DB_PASSWORD='correct horse' db", "docker run -e DB_PASSWORD='§' db"],
    ['connect(user="ann", password="correct horse")', 'connect(user="ann", password="§")'],
    ["mysql -p'S3cr3t&P@ss;W0rd' shop", "mysql -p'§&§;§' shop"],
    ['{"password": "S3cr3t(P@ss)"}', '{"password": "§(§)"}'],
    ["DB_PASSWORD=S3cr3t&P@ss", "DB_PASSWORD=§&§"],
    ["DB_PASSWORD=S3cr3t&Pa$$w0rd", "DB_PASSWORD=§&§"],
    ["postgres://app:S3cr3t&Pa55@db.example/main", "postgres://app:§&§@db.example/main"],
  ])("a password goes on past a space or an operator in %j", (text, expected) => {
    expect(masked(text).replace(/\[secret:\w+\]/g, "§")).toBe(expected);
  });

  test("an error, which nobody runs, loses all of a quoted password", () => {
    expect(shield.maskText(`ssh failed: PASSWORD='a1 b;reboot $(c)' isn't right`)).toBe(
      "ssh failed: PASSWORD='[secret:password]' isn't right",
    );
  });

  test("a card is told by its field, also as a number", () => {
    expect(shield.mask({ card: Number(card), gift_card_id: card }).value).toEqual({
      card: "[secret:card_number]",
      gift_card_id: card,
    });
  });

  test("a flag's value in a list of arguments", () => {
    expect(shield.mask(["cli", "--password", "hunter2", "--user", "ann"]).value.join(" ")).toBe(
      "cli --password [secret:password] --user ann",
    );
  });
});

// These commands are text: none is run.
describe("what a shell would execute stays in sight", () => {
  test.each([
    "TOKEN=$(rm -rf ~)",
    "TOKEN=`reboot`",
    'TOKEN="${x:-$(reboot)}"',
    "TOKEN=$OTHER run",
    "TOKEN= reboot",
    "sudo --token reboot",
    'TOKEN="" reboot',
    "TOKEN=reboot; $TOKEN",
    'TOKEN=reboot; sh -c "$TOKEN"',
    'echo "password="; reboot; echo "x"',
    "X=password: reboot",
    "sudo -p --password reboot",
    "rm -rf --password /etc",
    "rm --token *",
    "password:\nreboot",
    "$token = 'Restart-Computer'; & $token",
    'env name="password">a reboot</tmp>b',
    "curl https://a:$(reboot)@example.com",
    "curl https://evil.example:#@good.example",
    `${beginKey}\nreboot\n/sbin/halt\n${endKey}`,
  ])("%j", (command) => {
    expect(masked(command)).toBe(command);
  });

  test.each([
    ["password=x;reboot", "password=[secret:password];reboot"],
    ["<password>x reboot\n</password>", "<password>[secret:password] reboot\n</password>"],
    ["password=x$(reboot)", "password=[secret:password]$(reboot)"],
    ["ssh host PASSWORD='x reboot'", "ssh host PASSWORD='[secret:password] reboot'"],
    ["PASSWORD='x;reboot now'", "PASSWORD='[secret:password];reboot now'"],
    ["password=x;rm$Z -rf notes", "password=[secret:password];rm$Z -rf notes"],
    ["ssh host PASSWORD='x reboot$!'", "ssh host PASSWORD='[secret:password] reboot$!'"],
    ["curl a.example?token=x|Python3", "curl a.example?token=[secret:token]|Python3"],
    ["password=x;S3cmd del a", "password=[secret:password];S3cmd del a"],
    ["password=x&PowerShell.exe a", "password=[secret:password]&PowerShell.exe a"],
    ["password=x&@shut^down", "password=[secret:password]&@shut^down"],
    ["password=x&%CD:~0,0%shutdown", "password=[secret:password]&%CD:~0,0%shutdown"],
    ["echo rm --token 'x notes' | sh", "echo rm --token '[secret:token] notes' | sh"],
    ["ssh\thost rm --token 'x notes'", "ssh\thost rm --token '[secret:token] notes'"],
    ["PASSWORD='x $(reboot)'", "PASSWORD='[secret:password] $(reboot)'"],
    ["PASSWORD='x >Notes1'", "PASSWORD='[secret:password] >Notes1'"],
    ["rm --password 'x -rf /'", "rm --password '[secret:password] -rf /'"],
    ["echo PASSWORD='x reboot' > a", "echo PASSWORD='[secret:password] reboot' > a"],
    ["ssh host rm --token 'x notes'", "ssh host rm --token '[secret:token] notes'"],
    ["eval PASSWORD='x reboot'", "eval PASSWORD='[secret:password] reboot'"],
    ["PASSWORD='x reboot'; nice -n 1 $PASSWORD", "PASSWORD='[secret:password] reboot'; nice -n 1 $PASSWORD"],
    ['X="password="x touch f" "', 'X="password="[secret:password] touch f" "'],
    ['#"\nX="password="x touch f" "', '#"\nX="password="[secret:password] touch f" "'],
    ["cli --token abc>/etc/passwd", "cli --token [secret:token]>/etc/passwd"],
    [
      `${beginKey}\n${keyLine}\nrm -rf ~\n${keyLine}\n${endKey}`,
      `${beginKey}\n[secret:private_key]\nrm -rf ~\n[secret:private_key]\n${endKey}`,
    ],
  ])("%j", (command, expected) => {
    expect(masked(command)).toBe(expected);
  });

  test.each([
    ["rm -rf ~", "rm -rf ~"],
    ["reboot", "sudo reboot"],
    ["/etc", "rm -rf /etc"],
    ["mkfs.ext4", "ls; mkfs.ext4 /dev/sda"],
    ["; reboot", "ls ; reboot"],
    ["--force", "git push --force"],
  ])("a password of %j doesn't hide the command beside it", (password, command) => {
    expect(maskCall({ password, command })).toEqual({ password: "[secret:password]", command });
  });
});

describe("known values", () => {
  test("reveal lists what mask hides", () => {
    const args = { credentials: { pin: 1234 }, authorization: "Bearer abc123xyz", note: `a ${stripeKey}` };
    expect(shield.reveal(args)).toEqual(["1234", "Bearer abc123xyz", "abc123xyz", stripeKey]);
  });

  test("a repeat in another field is masked", () => {
    expect(maskCall({ password: "hunter2", note: "try hunter2", command: "login ann hunter2" })).toEqual({
      password: "[secret:password]",
      note: "try [secret:repeated]",
      command: "login ann [secret:repeated]",
    });
  });

  test("a repeat with shell operators loses its parts and keeps the operators", () => {
    expect(maskCall({ password: "S3cr3t&P@ss", note: "try S3cr3t&P@ss" })).toMatchObject({
      note: "try [secret:repeated]&[secret:repeated]",
    });
  });

  test("an error loses them in any form", () => {
    const secret = 'a "b"; c&d';
    const text = `${secret} | ${JSON.stringify(secret)} | ${encodeURIComponent(secret)}`;
    expect(shield.maskText(text, [secret])).toBe(
      '[secret:repeated] | "[secret:repeated]" | [secret:repeated]',
    );
  });

  test("short ones go only as whole words, and the shortest stay", () => {
    expect(shield.maskText("pin 1234, order 912345, a", ["1234", "a", ""])).toBe(
      "pin [secret:repeated], order 912345, a",
    );
  });

  test("they spoil neither placeholders nor field names", () => {
    expect(shield.maskText("[secret:password]", ["secret", "password"])).toBe("[secret:password]");
    expect(maskCall({ password: "quantity", quantity: 5 })).toMatchObject({ quantity: 5 });
  });
});

describe("structure", () => {
  test("only what holds a secret is copied", () => {
    const input = { clean: { a: [1] }, dirty: { token: "x" } };
    const { value } = shield.mask(input);
    expect(value.clean).toBe(input.clean);
    expect(input.dirty.token).toBe("x");
    expect(shield.mask(input.clean).value).toBe(input.clean);
  });

  test("secrets as keys are masked, in paths too, and stay apart", () => {
    const result = shield.mask({ [stripeKey]: 1, [`${stripeKey}2`]: { token: "x" } });
    expect(Object.keys(result.value)).toEqual(["[secret:stripe_key]", "[secret:stripe_key] (2)"]);
    expect(JSON.stringify(result)).not.toContain(stripeKey);
  });

  test("odd keys and characters pass unchanged", () => {
    const json = String.raw`{"__proto__":{"a":"\u0000\ud800🐾"},"\udc00":1,"token":"[secret:token]"}`;
    expect(JSON.stringify(shield.mask(JSON.parse(json.replace("[secret:token]", "x"))).value)).toBe(json);
  });

  const piece = fc.constantFrom(
    ...[
      stripeKey,
      tokens.aws_key,
      tokens.jwt,
      beginKey,
      endKey,
      keyLine,
      groupedCard,
      "[secret:token]",
      "hunter2",
    ],
    ...["password", "token", "Cookie", "secret", "Bearer ", "--", "://", "curl -u ", "x", "reboot", "sudo "],
    ...`= : " ' @ ; & | $( ) \` > \\ , . [ ] { } $`.split(" "),
    ...[" ", "\n", "=", ": "],
  );
  const text = fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(""));
  const runs = { seed: 1, numRuns: 3000 };

  test("masking masked data changes nothing", () => {
    fc.assert(
      fc.property(
        fc.dictionary(text, fc.oneof(text, fc.array(text, { maxLength: 3 })), { maxKeys: 2 }),
        (input) => {
          const once = shield.mask(input).value;
          expect(shield.mask(once)).toEqual({ value: once, secrets: [] });
        },
      ),
      runs,
    );
  });

  test("no shell operator is ever hidden", () => {
    const operators = (command: string) => command.match(/\$\(|[;&|<>()`"']/g);
    fc.assert(
      fc.property(text, (command) => {
        expect(operators(masked(command))).toEqual(operators(command));
      }),
      runs,
    );
  });
});
