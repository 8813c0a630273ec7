import { expect, test } from "./support/fixtures.ts";

test("markup that got into a page could run no script and reach no other site", async ({
  browser,
  shared,
}) => {
  const page = await browser.newPage({ storageState: undefined });
  const response = await page.goto(`${shared.url}/sign-in`);
  expect(response.headers()).toMatchObject({
    "x-frame-options": "DENY",
    "x-content-type-options": "nosniff",
  });
  const refused = await page.evaluate(async () => {
    const directives = [];
    const all = new Promise((resolve) =>
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (directives.push(effectiveDirective) === 3) resolve(directives.sort());
      }),
    );
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    // The same server under another name, so that it is another site.
    const elsewhere = `http://pawly.test:${location.port}/healthz`;
    document.body.insertAdjacentHTML("beforeend", `<img src="${elsewhere}">`);
    void fetch(elsewhere).catch(() => {});
    return all;
  });
  expect(refused).toEqual(["connect-src", "img-src", "script-src-elem"]);
  expect(await page.title()).not.toBe("ran");
  await page.close();
});
