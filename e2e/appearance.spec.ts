import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, test, visitorTest } from "./support/fixtures.ts";
import { tourNotifications } from "./support/tour-notifications.ts";
import { tourActions, tourManagement, tourSetUp, type Stop } from "./support/tour.ts";

/** Whatever scrolls sideways, apart from blocks of code. */
function sidewaysScrollers() {
  const scrolls = (element: Element) =>
    element === document.documentElement || getComputedStyle(element).overflowX === "auto";
  return [...document.querySelectorAll(":not(pre)")]
    .filter((element) => scrolls(element) && element.scrollWidth > element.clientWidth)
    .map((element) => `${element.tagName} ${element.className}`);
}

function inspect(page: Page): Stop {
  // One pass in the page itself: axe's default opens a further page for each run, to join frames' results.
  const axe = () => new AxeBuilder({ page }).setLegacyMode();
  const violations = async (builder: AxeBuilder) =>
    (await builder.analyze()).violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html }) => `${id}: ${html}`),
    );
  return async (name) => {
    const wide = page.viewportSize()!;
    await page.emulateMedia({ colorScheme: "light" });
    expect.soft(await violations(axe()), `${name}, light`).toEqual([]);
    await page.emulateMedia({ colorScheme: "dark" });
    await page.setViewportSize({ width: 375, height: 700 });
    expect.soft(await page.evaluate(sidewaysScrollers), `${name}, at 375 px`).toEqual([]);
    expect.soft(await violations(axe()), `${name}, dark at 375 px`).toEqual([]);
    await page.setViewportSize(wide);
  };
}

test.use({ reducedMotion: "reduce" });

visitorTest("set-up and sign-in pass axe, light and dark, and fit a phone", ({ page, fresh }) =>
  tourSetUp(page, fresh, inspect(page)),
);

test("reviews and receipts pass axe, light and dark, and fit a phone", ({ page, project }) =>
  tourActions(page, project, inspect(page)));

test("keys, settings and account pass axe, light and dark, and fit a phone", ({ page, project }) =>
  tourManagement(page, project, inspect(page)));

test("channels are added, tested, changed and deleted, on a page that passes axe and fits a phone", ({
  page,
  project,
}) => tourNotifications(page, project, inspect(page)));
