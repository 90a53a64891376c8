import type { Gist, ToolCall } from "../access/index.ts";
import type { Desk } from "./desk.ts";
import type { Change, Subject } from "./request.ts";

/** What the human is shown of a call. */
export function subjectOf(call: ToolCall, gist: Gist, desk: Pick<Desk, "formatInput">): Subject {
  switch (gist.kind) {
    case "command":
      return { kind: "command", command: gist.command, cwd: gist.cwd?.real };
    case "file":
      return { kind: "file", path: gist.path, change: changeOf(call, gist.real) };
    case "skill":
      return gist;
    case "other": {
      const [preview, whole] = [desk.formatInput(call), JSON.stringify(call.input, null, 2)];
      return preview === undefined ? { kind: "other", preview: whole } : { kind: "other", preview, whole };
    }
  }
}

/** pi has checked the input of its own tools, but another extension may offer tools of the same names. */
function changeOf({ toolName, input }: ToolCall, real: string): Change | undefined {
  if (toolName === "write") return { kind: "write", real, content: String(input.content ?? "") };
  if (toolName !== "edit" || !Array.isArray(input.edits)) return undefined;
  const edits = input.edits.map((edit) => ({
    oldText: String(edit?.oldText ?? ""),
    newText: String(edit?.newText ?? ""),
  }));
  return { kind: "edit", real, edits };
}
