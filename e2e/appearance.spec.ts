import { test, visitorTest } from "./support/fixtures.ts";
import { inspect } from "./support/inspect.ts";
import { tourDecisions } from "./support/tour-decisions.ts";
import { tourNotifications } from "./support/tour-notifications.ts";
import { tourPawprints } from "./support/tour-pawprints.ts";
import { tourSkills } from "./support/tour-skills.ts";
import { tourActions, tourManagement, tourSetUp } from "./support/tour.ts";

test.use({ reducedMotion: "reduce" });

visitorTest("set-up and sign-in pass axe, light and dark, and fit a phone", ({ page, fresh }) =>
  tourSetUp(page, fresh, inspect(page)),
);

test("reviews and receipts pass axe, light and dark, and fit a phone", ({ page, project }) =>
  tourActions(page, project, inspect(page)));

test("the queue's dialogs, grants and a pause pass axe, light and dark, and fit a phone", ({
  page,
  project,
}) => tourDecisions(page, project, inspect(page)));

test("skills are added, tested, changed and imported, on pages that pass axe and fit a phone", ({
  page,
  project,
}) => tourSkills(page, project, inspect(page)));

test("keys, settings and account pass axe, light and dark, and fit a phone", ({ page, project }) =>
  tourManagement(page, project, inspect(page)));

test("channels are added, tested, changed and deleted, on a page that passes axe and fits a phone", ({
  page,
  project,
}) => tourNotifications(page, project, inspect(page)));

test("the editor and its history pass axe, light and dark, and fit a phone", ({ page, project }) =>
  tourPawprints(page, project, inspect(page)));
