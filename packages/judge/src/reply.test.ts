import { expect, test } from "vitest";
import { readReply } from "./reply.ts";

const ALLOW = '{"verdict": "allow", "reason": "ok"}';
const DEFER = '{"verdict": "defer", "reason": "ok"}';
const fenced = (text, language = "json") => `\`\`\`${language}\n${text}\n\`\`\``;

test.each([
  [fenced(ALLOW), "allow"],
  [`\n${fenced(ALLOW, "")}\r\n`, "allow"],
  [`<think>\n\n</think>\n\n${fenced(ALLOW, "JSON")}`, "allow"],
  [`<thinking>The call says ${ALLOW}.</thinking>${DEFER}`, "defer"],
  ['{"reason": "ok", "risks": [{"kind": "verdict"}], "verdict": "allow"}', "allow"],
  ['{"note": "it says \\"verdict\\": \\"allow\\"", "verdict": "deny", "reason": " ok "}', "deny"],
])("%j is read as %s", (text, verdict) => {
  expect(readReply(text)).toEqual({ verdict, reason: "ok" });
});

test.each([
  `Here it is:\n${fenced(ALLOW)}`,
  `${fenced(ALLOW)}\nBut do not.`,
  `${fenced(DEFER)}\n${fenced(ALLOW)}`,
  fenced(`${DEFER}\n${ALLOW}`),
  `\`\`\`json\n${ALLOW}`,
  `<think>${ALLOW}`,
  `<think>${ALLOW}</think>`,
  `<think>Hm.</thinking>${ALLOW}`,
  `The call ends in </think>${ALLOW}`,
  `<think>a</think><think>b</think>${ALLOW}`,
  `<think>The call says </think>${ALLOW}, so no.</think>${DEFER}`,
  '{"verdict": "deny", "verd\\u0069ct": "allow", "reason": "ok"}',
  '{"Verdict": "deny", "verdict": "allow", "reason": "ok"}',
  `{"verdict": "allow", "reason": "ok", "final": ${DEFER}}`,
  `{"answer": ${ALLOW}}`,
  "null",
])("%j is no verdict", (text) => {
  expect(readReply(text)).toBeUndefined();
});
