import { describe, expect, test } from "vitest";
import { makeRequest } from "../../test/forwarded-request.ts";
import { decodeRequest, decodeResponse, encodeRequest, encodeResponse } from "./wire.ts";

const sent = (value) => JSON.parse(JSON.stringify(value));
const request = makeRequest({ id: "r" });
const received = (file) => decodeRequest(file, "r", "parent").request;
const USER = { kind: "user", via: "dialog" };

/** Every place in a JSON value, as its holder, its key and its name. */
function fields(value, name) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => {
    const field = `${name}.${key}`;
    return [[value, key, field], ...fields(value[key], field)];
  });
}

describe("a request", () => {
  test("arrives whole, with its route, and without fields that we do not know", () => {
    const file = sent(encodeRequest(request, "parent"));
    file.request.findings[0].access.extra = [[[]]];
    expect(received(file)).toEqual({ ...request, route: ["child"] });
  });

  test("is refused, by the field's name, if any field at any depth has the wrong type", () => {
    const file = sent(encodeRequest(request, "parent"));
    const all = fields(file.request, "request");
    expect(all.length).toBeGreaterThan(35);
    for (const [holder, key, field] of all) {
      const right = holder[key];
      holder[key] = -1;
      expect(() => received(file)).toThrow(`its field ${field} is missing or has the wrong type`);
      holder[key] = right;
    }
  });

  test.each([
    [{ id: "other" }, {}, "its id is not the name of its file"],
    [{}, { id: "../../other" }, "its id is not the name of its file"],
    [{ targetSessionId: "other" }, {}, "it is meant for another session"],
    [{}, { findings: [] }, "it has no findings"],
    [{}, { route: [] }, "it has no route"],
    [{}, { subject: { kind: "constructor" } }, "its field request.subject.kind is"],
    [{ request: undefined }, {}, "its field request is missing"],
  ])("is refused with %j and %j", (outer, inner, why) => {
    const file = sent(encodeRequest(request, "parent"));
    expect(() => received({ ...file, request: { ...file.request, ...inner }, ...outer })).toThrow(why);
  });

  test("keeps all its findings, and its input is bounded", () => {
    const findings = Array(1000).fill({ ...request.findings[0], value: "x".repeat(3000) });
    const subject = { kind: "other", preview: "short", whole: "x".repeat(4e6) };
    const file = sent(encodeRequest({ ...request, findings, subject }, "parent"));
    expect(received(file)).toMatchObject({
      findings,
      subject: { preview: "The input is too large to show (4000005 characters). It starts:\nshort" },
    });
  });

  test("describes a change that is too large to show, and sends a smaller one whole", () => {
    const subjectAfter = (change) => {
      const subject = { kind: "file", path: "big.txt", change: { real: "/project/big.txt", ...change } };
      return received(sent(encodeRequest({ ...request, toolName: change.kind, subject }, "parent"))).subject;
    };
    const half = "x".repeat(2e6);
    const start = "x".repeat(2000);
    expect(subjectAfter({ kind: "write", content: half + half }).change.content).toHaveLength(4e6);
    expect(subjectAfter({ kind: "edit", edits: [{ oldText: `${half}!`, newText: half }] })).toEqual({
      kind: "other",
      preview: `edit big.txt: the change is too large to show (4000001 characters). It starts:\n${start}`,
    });
  });
});

describe("a response", () => {
  const forwarded = (decision) => ({ kind: "forwarded", responderSessionId: "parent", decision });
  const read = (file) => decodeResponse({ responderSessionId: "parent", ...file }, request, "parent");
  const grants = [{ surface: "bash", pattern: "make test" }];

  test.each([
    [{ approved: true }, "approved"],
    [{ approved: true, grants }, "approved_for_session"],
    [{ approved: true, grants, savedTo: "/config.json" }, "approved_for_session"],
    [{ approved: false }, "denied"],
    [{ approved: false, reason: "not now" }, "denied_with_reason"],
  ])("carries %j as %s, and nests the decider", (answer, state) => {
    const file = sent(encodeResponse({ ...answer, decidedBy: USER }, "parent"));
    expect(file.state).toBe(state);
    expect(read(file)).toEqual({ ...answer, decidedBy: forwarded(USER) });
  });

  test("with a malformed decider is attributed to nobody", () => {
    const file = { approved: true, state: "approved", decidedBy: { kind: "user" } };
    expect(read(file)).toEqual({ approved: true, decidedBy: forwarded(null) });
  });

  test("that names no grants gives the suggested ones, and only for the session", () => {
    expect(read({ approved: true, state: "approved_for_session" }).grants).toEqual(request.grants);
    expect(read({ approved: true, state: "approved_for_serving_session", grants }).grants).toBeUndefined();
  });

  test("in which nobody decided approves nothing", () => {
    const decidedBy = { kind: "unavailable", reason: "gone" };
    expect(read({ approved: true, state: "approved", decidedBy })).toEqual({ approved: false, decidedBy });
  });

  test.each([
    [{ approved: "true", state: "approved" }, "its field approved is"],
    [{ approved: true, state: "denied" }, "it contradicts itself"],
    [{ approved: true, state: "approved", responderSessionId: "other" }, "it comes from another session"],
    [{ approved: true, state: "approved_for_session", grants: [{}] }, "its field grants.0.surface is"],
  ])("%j is refused", (file, why) => {
    expect(() => read(file)).toThrow(why);
  });
});
