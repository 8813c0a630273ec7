import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { maskCall } from "../../src/core/gate/masking.ts";
import { boundedRecord } from "../../src/core/shield/bounded.ts";
import { Shield } from "../../src/core/shield/secrets.ts";
import { beginKey, keyLine } from "./fakes.ts";

const shield = new Shield();
const masked = (args) => maskCall({ capability: "write", args, context: {}, constraints: {} }, shield).call;
const asks = (content) => masked({ content }).secrets?.some(({ expected }) => !expected) ?? false;
const harms = (text) => shield.maskOutput(text).found || asks(text);

const HEX = "3f9a1c7e5b2d8064".repeat(2);
const RANDOM = keyLine.slice(0, 43);
const UUID = "3f9a1c7e-5b2d-4064-9a1c-7e5b2d80643f";

describe("ordinary source", () => {
  test.each([
    "self.password = password",
    "token = tokens[i]",
    "api_key: Optional[str] = None",
    "connect(user=user, password=password)",
    "client(api_key=settings['key'], token=self.token)",
    "{ apiKey: config?.apiKey, n: 1 }",
    "exports.SignJWT = SignJWT;",
    "fn login(token: AccessToken, cookie: c_uint) {}",
    `if (!pem.startsWith("${beginKey}")) throw new UnsupportedKeyError();`,
    "a.token=e,a.next=t",
    "// For a user with a password\n  'enableSslOnlyMode' => false,",
    "<password>${env.PASSWORD}</password>",
    `CACHE_KEY=${HEX}`,
    "https://api.example.com/repos/a/hooks/12345678",
  ])("%j stays whole, also for a reviewer", (text) => {
    expect([masked({ text }).args.text, shield.maskOutput(text).value]).toEqual([text, text]);
  });

  test.each([
    "permissions:\n  id-token: write\n",
    "    secrets: inherit\n",
    '"cookie": "^0.7.1",',
    '"forgot_password": "Forgot your password?",',
    '"password": "Пароль",',
    "label_password: Mot de passe\n",
    'const TOKEN = "access_token";',
    "password: secret\nuser: secret\n",
    "POSTGRES_PASSWORD: postgres\n",
    "mysql://root:password@localhost/shop",
    "export API_KEY=your-api-key",
    'sprintf("Authorization: Basic %s", $auth)',
    "<password>changeme</password>",
    "const JWT = /^[A-Za-z0-9-_]+$/;",
    "token = decodeUTF8(content);",
    "ALTER USER app WITH PASSWORD '%s'",
    "postgresql://scott:tiger@localhost/test",
    "The password is empty!",
    "V2Password = v2.Password\n",
    '{ token: "support.function.C99.c" }',
    '"yourpassword": "pasovorto",',
    "type PrivateKey = ed25519.PrivateKey",
    "{INVALID_HEADER_TOKEN:10,INVALID_CONTENT_LENGTH:11}",
    "idToken: 'eyJhbGciOiJS...',",
    "52BE 52BB 5352 5354 5353 5351 5366 537A",
  ])("%j reaches a model whole, and is no reason to ask", (text) => {
    expect(harms(text)).toBe(false);
  });

  test("none of Pawly's own source files is altered or asked about", () => {
    const root = join(import.meta.dirname, "../../..");
    const files = ["app", "components", "lib", "server", "sdk/src"]
      .flatMap((folder) =>
        readdirSync(join(root, folder), { recursive: true }).map((name) => join(folder, name)),
      )
      .filter((name) => /\.tsx?$/.test(name) && !name.includes("generated"));
    const harmed = files.filter((name) => harms(readFileSync(join(root, name), "utf8")));
    expect(harmed).toEqual([]);
  });
});

describe("secrets", () => {
  function expectOutOfRecords(text, secret) {
    const call = masked({ text });
    const { value } = boundedRecord({ text }, shield);
    expect(JSON.stringify([call, value, shield.maskText(text)])).not.toContain(secret.slice(-12));
    expect(maskCall(call, shield).call).toBe(call);
    expect(boundedRecord(value, shield).value).toEqual(value);
  }

  test.each([
    [`https://discord.com/api/webhooks/123456789012345678/§`, RANDOM],
    [String.raw`https:\/\/discordapp.com\/api\/v10\/webhooks\/123456789012345678\/§`, RANDOM],
    [`https://shop.webhook.office.com/webhookb2/${UUID}@${UUID}/IncomingWebhook/§/${UUID}`, HEX],
    [`https://outlook.office.com/webhook/${UUID}@${UUID}/IncomingWebhook/§/${UUID}`, HEX],
    ["https://hooks.slack.com/triggers/T0123ABCD/1234567890/§", HEX],
    ["client.login('§')", ["MT" + RANDOM.slice(0, 24), "Gh3kL9", RANDOM.slice(5)].join(".")],
    ["https://§@github.com/a/b.git", HEX],
    ["ALTER USER app WITH PASSWORD '§';", "Tr0ub4dor!x"],
    ["create role app login encrypted password E'§'", "correct horse battery"],
    ["CREATE USER 'a'@'%' IDENTIFIED WITH mysql_native_password BY '§'", "hunter2"],
    ["alter user scott identified by §;", "Tr0ub4dor"],
    ["CREATE LOGIN app WITH PASSWORD = N'§'", "Tr0ub4dor!x"],
    ["SET PASSWORD FOR app = '§'", "Tr0ub4dor!x"],
    ["<password>§</password>", "correct horse battery"],
    ['<wsse:Password Type="text">\n  §\n</wsse:Password>', "Tr0ub4dor!x"],
    ["<apiKey><![CDATA[§]]></apiKey>", RANDOM],
    ['<add key="ClientSecret" value="§" />', RANDOM],
    ['<property name="db.password">§</property>', "Tr0ub4dor!x"],
    ["<key>Password</key>\n<string>§</string>", "Tr0ub4dor!x"],
    ["- name: DB_PASSWORD\n  value: §\n", "Tr0ub4dor!x"],
    ["define('DB_PASSWORD', '§');", "Tr0ub4dor!x"],
    ['password: str = "§"', "Tr0ub4dor!x"],
    ["ENV API_TOKEN §", RANDOM],
    ["machine example.com login ann password §", "Tr0ub4dor!x"],
    ["CREATE SECRET store (TYPE s3, SECRET '§');", RANDOM],
    ["PRAGMA key = '§';", "Tr0ub4dor!x"],
    ["MAILGUN_KEY=§", HEX],
    ['export HEROKU_KEY="§"', UUID],
    ["DB_PASSWORD=§", "tiger"],
    ["password: §\n", "swordfish"],
    ['{"token": "§"}', "qzkxvbnwjfhtmdpl"],
    ['{"token": "§"}', "tsnobolnxulpobfr"],
    ['{"password": "§"}', "SUnDZAPr"],
    ['{"password": "§"}', "CorrectHorseBatteryStaple"],
    ['{"password": "§"}', "Sunshine!"],
    ['{"password": "§"}', "Pässwort123"],
    ["password: §\n", "super-secret-value"],
    ["Server=db;Password=§;", "mysecretpassword"],
    ["spring.datasource.password=§\n", "yttloatfokiniuel"],
    ["{ user: ann, password: §, port: 1 }", "5f7526592592"],
    ["<?php\n$password = '§';\necho md5($password);", "Tr0ub4dor!x"],
    ['password = """§"""', RANDOM],
    ['var password string = "§"', "Tr0ub4dor!x"],
    ['#define API_KEY "§"', RANDOM],
    ["port 6379\nrequirepass §\n", "Tr0ub4dor!x"],
    ["ALTER ROLE app WITH PASSWORD\n  '§';", "Tr0ub4dor!x"],
    ["ALTER USER app PASSWORD $pw$§$pw$;", "Tr0ub4dor!x"],
    ['CREATE USER app WITH PASSWORD "§"', "Tr0ub4dor!x"],
    ["CREATE USER app\n  IDENTIFIED BY §;", "Tr0ub4dor"],
    ['<property name="password"><value>§</value></property>', "Tr0ub4dor!x"],
    ['<input name="password" id="p" value="§">', "Tr0ub4dor!x"],
    ['<add value="§" key="ApiKey" />', RANDOM],
    ["&lt;password&gt;§&lt;/password&gt;", "Tr0ub4dor!x"],
    ["\\u003cpassword\\u003e§\\u003c/password\\u003e", "Tr0ub4dor!x"],
    ["https://hooks.zapier.com/hooks/catch/123456/§/", "bralo3e"],
    ["§", ["MTg" + "yMTczNzEzNDgxMzcxMDMyMQ", "GhakLx", RANDOM.slice(5)].join(".")],
  ])("%s leaves records and results, and asks", (template, secret) => {
    const text = template.replace("§", secret);
    expectOutOfRecords(text, secret);
    expect(shield.maskOutput(text).value).not.toContain(secret.slice(-12));
    expect(asks(text)).toBe(true);
  });

  test.each([
    ["https://a.s3.amazonaws.com/b?X-Amz-Expires=60&X-Amz-Signature=§", HEX + HEX],
    ["https://storage.googleapis.com/a/b?x=1&amp;X-Goog-Signature=§", HEX.repeat(16)],
    ["https://a.blob.core.windows.net/b?sv=2024-11-04&sig=§&se=2027", `${RANDOM}%2Bx%3D`],
    ["https://a.cloudfront.net/b?Expires=1&Signature=§&Key-Pair-Id=K2", `${RANDOM}~-_`],
    ["https://a.example/go?to=https%3A%2F%2Fb.example%3Fsig%3D§", RANDOM],
    ["AWS4-HMAC-SHA256 SignedHeaders=host, Signature=§", HEX + HEX],
    ["https://chat.example.com/hooks/§", RANDOM],
    ["mailgun_key: §\n", HEX],
    ["S3_KEY=§", HEX],
    ["KEY=§ ./deploy", HEX],
    ["MAILGUN_KEY_EU=§", HEX],
    ["https://shop.imgix.net/a.png?w=80&s=§", HEX],
    ["https://events.pagerduty.com/integration/§/enqueue", HEX],
    ["send --mailgun-key §", HEX],
    ['SAS="sig=§&sv=2024-11-04"', `${RANDOM}%3D`],
    ["//registry.example/:_auth=§", RANDOM],
    ["password: §\n", "tiger"],
  ])("%s leaves records only", (template, secret) => {
    const text = template.replace("§", secret);
    expectOutOfRecords(text, secret);
    expect(harms(text)).toBe(false);
  });

  test("a generated value under any key's name leaves records, and an object's key does not", () => {
    const args = { MAILGUN_KEY: HEX, env: [{ name: "MAPS_KEY", value: RANDOM }], key: UUID, sort_key: UUID };
    const hidden = {
      ...args,
      MAILGUN_KEY: "[secret:key]",
      env: [{ name: "MAPS_KEY", value: "[secret:key]" }],
    };
    expect([masked(args).args, boundedRecord(args, shield).value]).toEqual([hidden, hidden]);
    expect(shield.maskOutput(args).value).toBe(args);
  });

  test("a generated password that starts like a variable leaves results", () => {
    const text = `{"password": "$${RANDOM}", "token": "$GITHUB_TOKEN"}`;
    expect(shield.maskOutput(text).value).toBe('{"password": "[secret:password]", "token": "$GITHUB_TOKEN"}');
  });

  test("a label that holds no secret doesn't shelter one after it", () => {
    expect(shield.maskOutput(`token="a,password=${RANDOM.slice(0, 9)}"`).found).toBe(true);
  });
});
