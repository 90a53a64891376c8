/** A loopback server that speaks OpenAI's streaming protocol, with the faults of real ones. */
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { onTestFinished } from "vitest";
import type { ScratchWorld } from "../../../testkit/world.ts";

export interface Answer {
  readonly text?: string;
  /** Reasoning that is sent apart from the text. */
  readonly reasoning?: string;
  readonly status?: number;
  readonly delayMs?: number;
  /** `length` is the token cap, `cut` drops the connection after the text, and `never` leaves it open. */
  readonly end?: "stop" | "length" | "cut" | "never";
}

export const verdict = (word: string, reason = "It is routine."): string =>
  JSON.stringify({ verdict: word, reason });

/**
 * Gives the world's pi the model `local/small`, at $0.002 for each reply. A server that is `serial` works on one
 * request at a time, and goes on with those that the client has given up.
 */
export async function serveModel(
  world: ScratchWorld,
  answerTo: (evidence) => Answer | Promise<Answer>,
  { serial = false } = {},
) {
  const requests = [];
  let previous = Promise.resolve();
  const server = createServer(async (request, response) => {
    const body = await json(request);
    const evidence = JSON.parse(body.messages.at(-1).content.split("\n")[1]);
    requests.push({ body, evidence });
    const work = async () => respond(response, await answerTo(evidence));
    previous = serial ? previous.then(work) : work();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const local = {
    baseUrl: `http://127.0.0.1:${server.address().port}/v1`,
    api: "openai-completions",
    apiKey: "none",
    models: [{ id: "small", cost: { input: 1, output: 10, cacheRead: 0, cacheWrite: 0 } }],
  };
  world.write("~/.pi/agent/models.json", JSON.stringify({ providers: { local } }));
  return requests;
}

async function respond(response, { text = "", reasoning, status = 200, delayMs = 0, end = "stop" }: Answer) {
  await setTimeout(delayMs);
  response.writeHead(status, { "content-type": status === 200 ? "text/event-stream" : "application/json" });
  if (status !== 200) return response.end(JSON.stringify({ error: { message: text } }));
  const send = (chunk) => new Promise((sent) => response.write(`data: ${JSON.stringify(chunk)}\n\n`, sent));
  if (reasoning) await send({ choices: [{ index: 0, delta: { reasoning_content: reasoning } }] });
  await send({ choices: [{ index: 0, delta: { content: text } }] });
  if (end === "never") return;
  if (end === "cut") return response.socket.end();
  await send({ choices: [{ index: 0, delta: {}, finish_reason: end }] });
  await send({ choices: [], usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100 } });
  response.end("data: [DONE]\n\n");
}
