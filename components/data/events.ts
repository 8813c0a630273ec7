/** The data of server-sent events, as they arrive. Each heartbeat, or other line, gives undefined. */
export async function* eventsOf<Data>({ body }: Response): AsyncGenerator<Data | undefined> {
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines)
      yield line.startsWith("data:") ? (JSON.parse(line.slice(5)) as Data) : undefined;
  }
}
