import { expect, test } from "vitest";
import { causeOf, firstPublishing, replay, type Session, type Step } from "./sessions.ts";

const bash = (command: string) => ["bash", { command }] as const;
const summary = (step: Step) => (step.verdict.action === "ask" ? causeOf(step) : step.verdict.action);

const SESSION: Session = [
  bash("npm test"),
  bash("npm run test"),
  ["read", { path: "/home/dev/project/.env" }],
  ["read", { path: "/home/dev/notes/todo.txt" }],
  bash("rm .git/index"),
  bash("rm .git/index"),
  bash("echo git push"),
  bash("git push"),
  bash("git push origin main"),
];

test("a grant lasts for its session, and an ask with no grant comes again", async () => {
  const [first = [], second = []] = await replay([SESSION, [bash("npm test")]], { preset: "balanced" });
  expect([first.map(summary), second.map(summary), firstPublishing(first).map(({ call }) => call)]).toEqual([
    [
      ...[
        "Running a program",
        "allow",
        "deny",
        "Reading outside the project",
        "Irreversible",
        "Irreversible",
      ],
      ...["allow", "A push, pull request or publish", "allow"],
    ],
    ["Running a program"],
    [bash("git push")],
  ]);
});

test("a sandbox and hooks change what asks", async () => {
  const session = [bash("npm test"), bash("git push"), bash("git push")];
  const [steps = []] = await replay([session], { preset: "auto", hasSandbox: true, hasHooks: true });
  expect(steps.map(({ verdict }) => verdict.action)).toEqual(["allow", "ask", "ask"]);
});
