export type Verdict = "allow" | "deny" | "defer";

/** Several times what fits in the output limit. */
const MAX_REPLY = 100_000;
/** It ends at the first closing tag, so a tag that the model quotes from the call leaves text that is not JSON. */
const REASONING = /^<(think|thinking|thought|reasoning)>.*?<\/\1>/is;
const FENCED = /^```[a-z]*(.*)```$/is;
/** A JSON string, with the colon after it if it is a key. */
const JSON_STRING = /("(?:[^"\\]|\\.)*")\s*(:)?/gs;

/**
 * Reads a reply that is one JSON object, which may follow one reasoning block and may be in one code fence. Nothing
 * is picked out of prose, because the prose might be quoting a fake verdict from the call.
 */
export function readReply(text: string): { verdict: Verdict; reason: string } | undefined {
  if (text.length > MAX_REPLY) return undefined;
  const answer = text.trim().replace(REASONING, "").trim();
  const { verdict, reason } = Object(parseOneVerdict(FENCED.exec(answer)?.[1] ?? answer));
  const isVerdict = verdict === "allow" || verdict === "deny" || verdict === "defer";
  return isVerdict && typeof reason === "string" ? { verdict, reason: reason.trim() } : undefined;
}

function parseOneVerdict(json: string): unknown {
  try {
    const value: unknown = JSON.parse(json);
    // JSON.parse silently keeps the last of two equal keys, so the keys are counted in the text.
    const verdicts = [...json.matchAll(JSON_STRING)].filter(
      ([, string = "", colon]) => colon && JSON.parse(string).toLowerCase() === "verdict",
    );
    return verdicts.length === 1 ? value : undefined;
  } catch {
    return undefined;
  }
}
