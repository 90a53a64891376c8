import { secretsInLiterals } from "./literals.ts";
import { mayHoldSecret, secretSpans } from "./secrets.ts";
import type { Span } from "./words.ts";

export const REDACTED = "[redacted]";

/**
 * Replaces the secrets in a command, or in any text, with `[redacted]`. A secret is recognised by its name,
 * by its position among a program's arguments or by its format. The time is linear in the text's length.
 */
export function maskSecrets(text: string): string {
  if (typeof text !== "string") throw new TypeError("Only a string can be masked.");
  return redact(text, allSpans(text));
}

export function redact(text: string, spans: Span[]): string {
  if (spans.length === 0) return text;
  let masked = "";
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start >= done) masked += text.slice(done, start) + REDACTED;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

const MAX_KNOWN = 20;
/** A shorter value could appear in other text by chance. */
const MIN_KNOWN_LENGTH = 6;

/**
 * Returns a function that removes this command's secrets from text that was derived from it. After the shell
 * expands `PASSWORD=…; login $PASSWORD`, the secret appears without the name that identified it.
 */
export function scrubberFor(command: string): (derived: string) => string {
  const known = allSpans(command)
    .filter(([start, end]) => end - start >= MIN_KNOWN_LENGTH)
    .slice(0, MAX_KNOWN)
    .map(([start, end]) => command.slice(start, end))
    .sort((a, b) => b.length - a.length);
  return (derived) => known.reduce((text, secret) => text.replaceAll(secret, REDACTED), derived);
}

function allSpans(text: string): Span[] {
  return mayHoldSecret(text) ? [...secretSpans(text), ...secretsInLiterals(text)] : [];
}
