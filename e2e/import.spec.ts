import { filed, sent } from "../tests/support/python.ts";
import { expect, test } from "./support/fixtures.ts";
import { button, visit } from "./support/pages.ts";

test("an audit file is imported from the receipts page", async ({ page, project }) => {
  const dialog = page.getByRole("dialog");
  const submit = async (text: string) => {
    await dialog
      .getByLabel("File")
      .setInputFiles({ name: "audit.jsonl", mimeType: "", buffer: Buffer.from(text) });
    await dialog.getByRole("button", { name: "Import" }).click();
  };
  await visit(page, `${project.url}/receipts`);
  await button(page, "Import").click();
  await submit("not,an,audit,file");
  await expect(dialog.getByRole("alert")).toContainText("No line could be imported");

  await submit(`${filed(sent({}, { objective: "reply about the teapot" }))}\n{"event_id":`);
  await expect(dialog).toContainText("Imported 1 event. Skipped 1 line.");
  await expect(dialog).toContainText("Line 2: The last line is cut off");
  await button(page, "Done").click();
  await expect(page.getByRole("main")).toContainText("teapot");
});
