import type { Call } from "../../../testkit/script.ts";

/** pi gates sibling calls one by one. Only a script's calls reach the gate together. */
export const WITH_CODEMODE: object = { defaultTools: ["read", "write", "edit", "bash", "codemode"] };

/** Runs the commands at once. The result lists `ran` or `blocked` for each. */
export function sideBySide(...commands: string[]): Call {
  const code = `
    const results = await Promise.allSettled(${JSON.stringify(commands)}.map((command) => tools.bash({ command })));
    return "[" + results.map(({ status }) => (status === "fulfilled" ? "ran" : "blocked")).join(" ") + "]";`;
  return ["codemode", { code }];
}
