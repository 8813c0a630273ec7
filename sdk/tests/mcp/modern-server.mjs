import { acceptedContent, fromJsonSchema, inputRequired, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const say = (text) => ({ content: [{ type: "text", text }] });
const inputSchema = fromJsonSchema({
  type: "object",
  properties: { region: { type: "string", "x-mcp-header": "Region" } },
});

/** A server of the 2026-07-28 revision. */
export function modernServer(onHang = () => {}) {
  const server = new McpServer({ name: "modern", version: "1" });
  server.registerTool("wipe", {}, () => say("wiped"));
  server.registerTool("hang", {}, ({ mcpReq }) => new Promise(() => onHang(mcpReq.signal)));
  server.registerTool("deploy", { inputSchema }, ({ region }, { mcpReq }) => {
    if (acceptedContent(mcpReq.inputResponses, "confirm")?.sure) return say(`deployed to ${region}`);
    const requestedSchema = { type: "object", properties: { sure: { type: "boolean" } } };
    return inputRequired({
      inputRequests: { confirm: inputRequired.elicit({ message: "Sure?", requestedSchema }) },
    });
  });
  return server;
}

if (process.argv[2] === "stdio") serveStdio(() => modernServer());
