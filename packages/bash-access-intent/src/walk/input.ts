import { BUDGETS } from "../limits.ts";
import type { Stream } from "../programs/behaviour.ts";
import { linesOf, streamSource } from "../state/output.ts";
import type { Context, Input } from "./context.ts";

/** What a command reads from standard input. Only the first reader gets all of it, and in order. */
export function readInput(
  { input, walk }: Context,
  takes: Exclude<Input["taken"], "nothing">,
): Stream | undefined {
  const { stream, taken } = input;
  if (walk.execRedirected) return { kind: "unknown", source: "exec" };
  if (stream === undefined || stream.kind === "unknown") return stream;
  if (taken !== "bytes") input.taken = takes;
  if (taken === "nothing") return stream;
  const lines = taken === "lines" ? linesOf(stream) : undefined;
  const isFew = lines !== undefined && lines.length <= BUDGETS.words;
  input.stream = isFew ? { kind: "lines", lines } : { kind: "unknown", source: streamSource(stream) };
  return input.stream;
}
