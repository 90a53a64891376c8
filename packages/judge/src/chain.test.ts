import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { runChain } from "./chain.ts";

const HUMAN = { approved: true, decidedBy: { kind: "user", via: "dialog" } };
const PARTS = [
  { unit: "make", needsHuman: false },
  { unit: "git push", needsHuman: false },
];
const WITH_PATH = [...PARTS, { unit: "/etc/hosts", needsHuman: true }];

const by = (name, verdict, reason = null) => ({ kind: "authorizer", name, verdict, reason });

/** Each authorizer is its answer, or a function that gives it. `notes` stays undefined unless the terminal is reached. */
async function run(authorizers, options = {}) {
  const seen = { asked: [], skips: [], notes: undefined };
  const result = await runChain("request", {
    names: Object.keys(authorizers),
    parts: PARTS,
    find: (name) =>
      name in authorizers
        ? {
            timeoutMs: name === "hangs" ? 5 : undefined,
            authorize(request, signal) {
              seen.asked.push(name);
              return typeof authorizers[name] === "function"
                ? authorizers[name](request, signal)
                : authorizers[name];
            },
          }
        : undefined,
    onSkip: ({ cause, message }) => seen.skips.push(`${cause}: ${message}`),
    async terminal(notes) {
      seen.notes = notes;
      return HUMAN;
    },
    ...options,
  });
  return { result, ...seen };
}

test("the first authorizer that decides ends it, in the order of the names", async () => {
  const authorizers = {
    c: { kind: "deny" },
    b: (request) => ({ kind: "allow", reason: request }),
    a: { kind: "defer" },
  };
  expect(await run(authorizers, { names: ["a", "a", "b", "c"] })).toEqual({
    result: { approved: true, decidedBy: by("b", "allow", "request") },
    asked: ["a", "b"],
    skips: [],
  });
});

test("an authorizer may deny anything, and its reason is masked", async () => {
  const { result } = await run({ a: { kind: "deny", reason: "no TOKEN=abc" } }, { parts: WITH_PATH });
  const reason = "no TOKEN=[redacted]";
  expect(result).toEqual({ approved: false, decidedBy: by("a", "deny", reason), reason });
});

test("the terminal gets the reasons of those that deferred", async () => {
  const authorizers = { a: { kind: "defer", reason: "unsure" }, b: { kind: "defer", reason: 7 } };
  expect(await run(authorizers)).toMatchObject({ result: HUMAN, notes: ["a: unsure"] });
});

test.each([
  [{ kind: "allow" }, "a would allow this, but only a human may allow part of it"],
  [
    { kind: "allow_units", units: ["make", "git push", "/etc/hosts"] },
    "a would allow only: make; git push; /etc/hosts",
  ],
])("%j cannot clear a part that needs a human", async (verdict, note) => {
  expect(await run({ a: verdict }, { parts: WITH_PATH })).toMatchObject({ result: HUMAN, notes: [note] });
});

test("allow_units approves only once every unit is cleared", async () => {
  const only = (...units) => ({ kind: "allow_units", units });
  expect((await run({ a: only("make", "git") })).result).toBe(HUMAN);
  expect((await run({ a: only() }, { parts: [] })).result).toBe(HUMAN);
  expect((await run({ a: only("make", "git push") })).result.decidedBy).toEqual(by("a", "allow"));
  expect((await run({ a: only("make"), b: only("git push") })).result.decidedBy).toEqual(
    by("b", "allow", "other parts were allowed by a"),
  );
});

test("an authorizer that is missing, throws, hangs or answers nonsense is skipped", async () => {
  let hung: AbortSignal | undefined;
  const authorizers = {
    throws: () => {
      throw new Error("boom");
    },
    rejects: () => Promise.reject(Object.create(null)),
    hangs: (_, signal) => {
      hung = signal;
      return new Promise(() => {});
    },
    nothing: undefined,
    text: "allow",
    units: { kind: "allow_units", units: "make git push" },
  };
  const nonsense = "was skipped: its answer is not an allow, allow_units, deny or defer verdict";
  expect(await run(authorizers, { names: ["gone", ...Object.keys(authorizers)] })).toMatchObject({
    result: HUMAN,
    notes: [],
    skips: [
      'unregistered: The authorizer "gone" was skipped: no extension has registered it',
      'failed: The authorizer "throws" was skipped: boom',
      'failed: The authorizer "rejects" was skipped: an error that cannot be shown',
      'failed: The authorizer "hangs" was skipped: no answer within 5 ms',
      ...["nothing", "text", "units"].map((name) => `failed: The authorizer "${name}" ${nonsense}`),
    ],
  });
  expect(hung?.aborted).toBe(true);
});

test.each([
  ["allows", { kind: "allow" }],
  ["hangs", new Promise(() => {})],
])("an abort ends it although the authorizer %s", async (_, answer) => {
  const controller = new AbortController();
  const a = () => {
    controller.abort();
    return answer;
  };
  expect(await run({ a, b: { kind: "allow" } }, { signal: controller.signal })).toEqual({
    result: {
      approved: false,
      decidedBy: { kind: "unavailable", reason: expect.stringContaining("aborted") },
    },
    asked: ["a"],
    skips: [],
  });
});

test("the deprecated beyondLinks means needsHuman", async () => {
  const withPart = (beyondLinks) => run({ a: { kind: "allow" } }, { parts: [{ unit: "make", beyondLinks }] });
  expect((await withPart(true)).result).toBe(HUMAN);
  expect((await withPart(false)).result.decidedBy).toEqual(by("a", "allow"));
});

test.each(["pendingCheck", "looking"])("an approved call waits for the promise in %s", async (key) => {
  let finished = false;
  const check = setTimeout(20).then(() => {
    finished = true;
  });
  await run({ a: { kind: "defer", [key]: check } });
  expect(finished).toBe(true);
});

test("a part that does not say whether it needs a human needs one", async () => {
  const result = await runChain("request", {
    names: ["eager"],
    parts: [{ unit: "rm a", needHuman: true }],
    find: () => ({ authorize: () => ({ kind: "allow" }) }),
    onSkip() {},
    terminal: async () => "the human",
  });
  expect(result).toBe("the human");
});
