import { randomUUID } from "node:crypto";
import type { Request } from "../src/common/request.ts";

/** A child's request to run `make`. */
export function makeRequest(changes: Partial<Request> = {}): Request {
  return {
    id: randomUUID(),
    source: "tool_call",
    requester: { sessionId: "child", agentName: "scout", cwd: "/project" },
    toolName: "bash",
    subject: { kind: "command", command: "make $x" },
    findings: [
      {
        action: "ask",
        surface: "bash",
        value: "make $x",
        access: {
          kind: "command",
          typed: "make $x",
          words: ["make", { sources: ["$x"], prefix: "", suffix: "" }],
          span: { start: 0, end: 7 },
        },
        rule: { surface: "bash", pattern: "*", action: "ask", origin: "global" },
        clearedBy: "link",
      },
    ],
    grants: [{ surface: "bash", pattern: "make *" }],
    route: [],
    ...changes,
  };
}
