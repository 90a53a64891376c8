// Run as a process: holds hearings without end, and prints the id of each one that was allowed.
import { writeSync } from "node:fs";
import { createJudge } from "../src/index.ts";

const [auditFile = "", name = "", count = "Infinity"] = process.argv.slice(2);
const judge = createJudge({ auditFile, warn: (message) => writeSync(2, `${message}\n`) });
const text = JSON.stringify({ verdict: "allow", reason: "routine" });

for (let number = 0; number < Number(count); number++) {
  const requestId = name + number;
  const { kind } = await judge.evaluate({
    requestId,
    sessionId: name,
    call: { kind: "other", tool: "search", cwd: "/", input: "cats" },
    userMessages: [],
    mode: "enforce",
    model: { name: "test/model", complete: async () => ({ text }) },
    timeoutMs: 60_000,
    isCurrent: () => true,
  });
  if (kind === "allow") writeSync(1, `${requestId}\n`);
}
