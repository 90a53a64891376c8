/** How often each preset asks in whole sessions: `npm run bench:prompts -- <sessions.jsonl>`. */
import { readSessions } from "./corpus.ts";
import { causeOf, firstPublishing, replay, type Setup, type Step } from "./sessions.ts";
import { rounded } from "./timing.ts";

const SETUPS: Readonly<Record<string, Setup>> = {
  strict: { preset: "strict" },
  balanced: { preset: "balanced" },
  auto: { preset: "auto", hasSandbox: true },
  open: { preset: "open" },
  "auto, with no sandbox": { preset: "auto" },
  "balanced, with hooks": { preset: "balanced", hasHooks: true },
  "auto, with hooks": { preset: "auto", hasSandbox: true, hasHooks: true },
};

const [file] = process.argv.slice(2);
if (file === undefined) {
  console.error("Name a file of sessions: npm run bench:prompts -- <sessions.jsonl>");
  process.exit(2);
}
const sessions = readSessions(file);
console.log(`${sessions.length} sessions, ${sessions.flat().length} calls. No call is run.`);

const totals: Record<string, object> = {};
for (const [name, setup] of Object.entries(SETUPS)) {
  const replayed = await replay(sessions, setup);
  const steps = replayed.flat();
  const firsts = replayed.flatMap(firstPublishing);
  const unasked = firsts.filter(({ verdict }) => verdict.action === "allow");
  const half = (parity: number): Step[] => replayed.filter((_, at) => at % 2 === parity).flat();
  totals[name] = {
    ...rate(prompts(steps), steps),
    "odd sessions": rate(prompts(half(0)), half(0))["per 100 calls"],
    "even sessions": rate(prompts(half(1)), half(1))["per 100 calls"],
    denials: steps.filter(({ verdict }) => verdict.action === "deny").length,
    "first push, PR or publish stopped": `${firsts.length - unasked.length} of ${firsts.length}`,
  };
  const causes = [...Map.groupBy(prompts(steps), causeOf)].sort(([, a], [, b]) => b.length - a.length);
  console.log(`\n${name}`);
  console.table(Object.fromEntries(causes.map(([cause, own]) => [cause, rate(own, steps)])));
  // `open` makes no such promise.
  if (setup.preset === "open") continue;
  for (const { call } of unasked) console.error(`This did not ask: ${JSON.stringify(call[1])}`);
  if (unasked.length > 0) process.exitCode = 1;
}
console.table(totals);

function prompts(steps: readonly Step[]): Step[] {
  return steps.filter(({ verdict }) => verdict.action === "ask");
}

function rate(
  { length }: readonly Step[],
  all: readonly Step[],
): { prompts: number; "per 100 calls": number } {
  return { prompts: length, "per 100 calls": rounded((100 * length) / (all.length || 1), 2) };
}
