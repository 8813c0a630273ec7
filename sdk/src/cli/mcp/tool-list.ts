import { isDeepStrictEqual } from "node:util";
import { isJsonObject } from "../../core/json.ts";
import type { SkillListing } from "../../core/protocol/catalog.ts";
import { messageOf } from "../../core/refusal.ts";
import { envelopeOf, type Fields, type Reply } from "./json-rpc.ts";
import { warn } from "./lines.ts";
import type { ServerLink } from "./server-link.ts";
import { toolsIn, type Tool } from "./tool.ts";

export const LIST = "tools/list";
const MOST_PAGES = 1_000;
/** A server may say after every listing that its list has changed. */
const MOST_LISTINGS = 3;

export type Report = (listings: Omit<SkillListing, "source">[]) => Promise<void>;

/** The server's tools, hidden ones included. */
export class ToolList {
  readonly #link: ServerLink;
  readonly #report: Report | undefined;
  readonly #known = new Map<string, Tool>();
  readonly #reported = new Map<string, Tool>();
  #listing: Promise<Tool[]> | undefined;
  #changes = 0;
  /** Resolves once the catalog has been told all so far. */
  reporting: Promise<void> = Promise.resolve();

  constructor(link: ServerLink, report: Report | undefined) {
    this.#link = link;
    this.#report = report;
  }

  /** By its exact name. A client needn't list before it calls, so the gateway may have to. */
  async find(name: string, callParams: Fields): Promise<Tool | undefined> {
    const known = this.#known.get(name);
    if (known) return known;
    this.#listing ??= this.#listCurrent(callParams).finally(() => (this.#listing = undefined));
    return (await this.#listing).findLast((tool) => tool.name === name);
  }

  /** Asks the server for one page, and keeps its tools unless the list has changed meanwhile. */
  async page(params: Fields, signal?: AbortSignal): Promise<Reply> {
    const changes = this.#changes;
    const reply = await this.#link.request(LIST, params, signal);
    const tools = toolsIn(reply.result);
    if (changes === this.#changes) for (const tool of tools) this.#known.set(tool.name, tool);
    this.reporting = this.reporting.then(() => this.#tellCatalog(tools));
    return reply;
  }

  forget(): void {
    this.#changes++;
    this.#known.clear();
  }

  async #listCurrent(callParams: Fields): Promise<Tool[]> {
    for (let listings = 1; ; listings++) {
      const changes = this.#changes;
      const tools = await this.#listAll(callParams);
      if (changes === this.#changes || listings === MOST_LISTINGS) return tools;
    }
  }

  async #listAll(callParams: Fields): Promise<Tool[]> {
    const pages: Tool[][] = [];
    let cursor: unknown;
    do {
      const { result, error } = await this.page({ ...envelopeOf(callParams), cursor });
      if (error) throw new Error(String(error.message));
      pages.push(toolsIn(result));
      cursor = result?.nextCursor;
    } while (cursor && pages.length < MOST_PAGES);
    return pages.flat();
  }

  /** A failure holds up no call, and the next listing tries again. */
  async #tellCatalog(tools: Tool[]): Promise<void> {
    if (!this.#report) return;
    const changed = tools.filter((tool) => !isDeepStrictEqual(tool, this.#reported.get(tool.name)));
    try {
      await this.#report(
        changed.map(({ name, description, inputSchema }) => ({
          name,
          description: typeof description === "string" ? description : undefined,
          input_schema: isJsonObject(inputSchema) ? inputSchema : undefined,
        })),
      );
      for (const tool of changed) this.#reported.set(tool.name, tool);
    } catch (error) {
      warn(`Not every tool is in the catalog. ${messageOf(error)}`);
    }
  }
}
