// Talking to the server. EventSource can neither POST nor send a token, so the stream is read here.

export class Problem extends Error {
  constructor(detail, status) {
    super(detail);
    this.status = status;
  }
}

export async function request(path, options) {
  let response;
  try {
    response = await fetch(path, options);
  } catch {
    throw new Problem("I could not reach TalentFlow. Check your connection and try again.");
  }
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Problem(problem.detail ?? `TalentFlow answered with error ${response.status}.`, response.status);
}

export async function* eventsOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unfinished + chunk.value).split("\n\n");
    unfinished = events.pop();
    for (const event of events) {
      // Not `.`, which stops at the Unicode line separators that a CV may hold.
      const [, name, data] = event.match(/^event: (\w+)\ndata: ([^\n]*)/) ?? [];
      if (name) yield [name, JSON.parse(data)];
    }
  }
}
