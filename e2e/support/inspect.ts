import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";
import type { Stop } from "./tour.ts";

/** Whatever scrolls sideways, apart from blocks of code. */
function sidewaysScrollers() {
  const scrolls = (element: Element) =>
    element === document.documentElement || getComputedStyle(element).overflowX === "auto";
  return [...document.querySelectorAll(":not(pre)")]
    .filter((element) => scrolls(element) && element.scrollWidth > element.clientWidth)
    .map((element) => `${element.tagName} ${element.className}`);
}

/** Runs axe in light and in dark, and checks that the page fits a phone. */
export function inspect(page: Page): Stop {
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
