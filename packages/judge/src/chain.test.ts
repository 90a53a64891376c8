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

/** Each link is its answer, or a function that gives it. `notes` stays undefined unless the terminal is reached. */
async function run(links, options = {}) {
  const seen = { asked: [], skips: [], notes: undefined };
  const ruling = await runChain("request", {
    names: Object.keys(links),
    parts: PARTS,
    find: (name) =>
      name in links
        ? {
            timeoutMs: name === "hangs" ? 5 : undefined,
            authorize(request, signal) {
              seen.asked.push(name);
              return typeof links[name] === "function" ? links[name](request, signal) : links[name];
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
  return { ruling, ...seen };
}

test("the first link that decides ends it, in the order of the names", async () => {
  const links = {
    c: { kind: "deny" },
    b: (request) => ({ kind: "allow", reason: request }),
    a: { kind: "defer" },
  };
  expect(await run(links, { names: ["a", "a", "b", "c"] })).toEqual({
    ruling: { approved: true, decidedBy: by("b", "allow", "request") },
    asked: ["a", "b"],
    skips: [],
  });
});

test("a link may deny anything, and its reason is masked", async () => {
  const { ruling } = await run({ a: { kind: "deny", reason: "no TOKEN=abc" } }, { parts: WITH_PATH });
  const reason = "no TOKEN=[redacted]";
  expect(ruling).toEqual({ approved: false, decidedBy: by("a", "deny", reason), reason });
});

test("the terminal gets the reasons of those that deferred", async () => {
  const links = { a: { kind: "defer", reason: "unsure" }, b: { kind: "defer", reason: 7 } };
  expect(await run(links)).toMatchObject({ ruling: HUMAN, notes: ["a: unsure"] });
});

test.each([
  [{ kind: "allow" }, "a would allow this, but only a human may allow part of it"],
  [
    { kind: "allow_units", units: ["make", "git push", "/etc/hosts"] },
    "a would allow only: make; git push; /etc/hosts",
  ],
])("%j cannot clear a part that is beyond links", async (verdict, note) => {
  expect(await run({ a: verdict }, { parts: WITH_PATH })).toMatchObject({ ruling: HUMAN, notes: [note] });
});

test("allow_units approves only once every unit is cleared", async () => {
  const only = (...units) => ({ kind: "allow_units", units });
  expect((await run({ a: only("make", "git") })).ruling).toBe(HUMAN);
  expect((await run({ a: only() }, { parts: [] })).ruling).toBe(HUMAN);
  expect((await run({ a: only("make", "git push") })).ruling.decidedBy).toEqual(by("a", "allow"));
  expect((await run({ a: only("make"), b: only("git push") })).ruling.decidedBy).toEqual(
    by("b", "allow", "other parts were allowed by a"),
  );
});

test("a link that is missing, throws, hangs or answers nonsense is skipped", async () => {
  let hung: AbortSignal | undefined;
  const links = {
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
  expect(await run(links, { names: ["gone", ...Object.keys(links)] })).toMatchObject({
    ruling: HUMAN,
    notes: [],
    skips: [
      'unregistered: The link "gone" was skipped: no extension has registered it',
      'failed: The link "throws" was skipped: boom',
      'failed: The link "rejects" was skipped: an error that cannot be shown',
      'failed: The link "hangs" was skipped: no answer within 5 ms',
      ...["nothing", "text", "units"].map((name) => `failed: The link "${name}" ${nonsense}`),
    ],
  });
  expect(hung?.aborted).toBe(true);
});

test.each([
  ["allows", { kind: "allow" }],
  ["hangs", new Promise(() => {})],
])("an abort ends it although the link %s", async (_, answer) => {
  const controller = new AbortController();
  const a = () => {
    controller.abort();
    return answer;
  };
  expect(await run({ a, b: { kind: "allow" } }, { signal: controller.signal })).toEqual({
    ruling: {
      approved: false,
      decidedBy: { kind: "unavailable", reason: expect.stringContaining("aborted") },
    },
    asked: ["a"],
    skips: [],
  });
});

test("the deprecated beyondLinks means needsHuman", async () => {
  const withPart = (beyondLinks) => run({ a: { kind: "allow" } }, { parts: [{ unit: "make", beyondLinks }] });
  expect((await withPart(true)).ruling).toBe(HUMAN);
  expect((await withPart(false)).ruling.decidedBy).toEqual(by("a", "allow"));
});

test.each(["pendingCheck", "looking"])("an approved call waits for the promise in %s", async (key) => {
  let finished = false;
  const check = setTimeout(20).then(() => {
    finished = true;
  });
  await run({ a: { kind: "defer", [key]: check } });
  expect(finished).toBe(true);
});
