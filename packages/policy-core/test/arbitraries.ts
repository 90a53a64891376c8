/** Random policies, and calls that their rules are likely to meet. */
import * as fc from "fast-check";
import { type Access, type Action, type Layer, mcpTargets, type Permission } from "../src/index.ts";
import { gap, run, somewhere, touch, use } from "./build.ts";

export const ACTIONS = ["allow", "ask", "deny"] as const;
export const SCOPES = ["global", "project", "agent", "project-agent"] as const;
export const severity = (action: Action) => ACTIONS.indexOf(action);
const action = fc.constantFrom(...ACTIONS);
const rulesOf = (...patterns: string[]) =>
  fc.oneof(
    { weight: 1, arbitrary: action },
    {
      weight: 4,
      arbitrary: fc.dictionary(fc.constantFrom("*", ...patterns), action, {
        maxKeys: 4,
        noNullPrototype: true,
      }),
    },
  );
const onFiles = rulesOf("*.env", "src/*", "src/a.ts", "/home/dev/*", "/etc/*", "/etc/hosts", "*/?.ts");
export const permission = fc.record(
  {
    "*": action,
    bash: rulesOf(
      "git *",
      "git push *",
      "git status",
      "rm *",
      "* push -f",
      "rm -rf *",
      "@read-only",
      "xargs rm *",
      "sudo *",
    ),
    read: onFiles,
    path: onFiles,
    path_write: onFiles,
    external_directory: onFiles,
    external_directory_read: onFiles,
    mcp: rulesOf("gh_*", "gh", "mcp_call", "mcp_search"),
    unresolved: rulesOf("$X"),
  },
  { requiredKeys: [], noNullPrototype: true },
) as fc.Arbitrary<Permission>;
export const layers = fc
  .subarray([...SCOPES])
  .chain((scopes) =>
    fc.tuple(...scopes.map((scope) => permission.map((permission): Layer => ({ scope, permission })))),
  );

const FILES = [
  "src/a.ts",
  ".env",
  "src/b.env",
  "/etc/hosts",
  "/home/dev/x.ts",
  "/opt/a.env",
  "/x.ts",
  "src",
  "/etc",
];
export const PLAIN: Access[] = [
  ...["git status", "git push", "git push -f", "rm -rf x", "rm x", "ls"].map((text) => run(text)),
  run("git log", { readOnly: true }),
  ...FILES.flatMap((file) => [
    touch("read", file),
    touch("write", file),
    touch("both", file),
    use("read", file),
  ]),
  use("fetch"),
];
export const INTRICATE: Access[] = [
  run("git -C src push origin", { aliases: [["git", "push", "origin"]] }),
  run("/bin/rm -rf x", { aliases: [["rm", "-rf", "x"]] }),
  run(["git", "-C", "src", "push", gap("$X")], { aliases: [["git", "push", gap("$X")]] }),
  run("git status", { hijack: "PATH=*:./bin" }),
  run(["rm", gap("$Y")], { hijack: "PATH=./bin" }),
  run("sudo ls", { role: "elevating" }),
  run("timeout 5 git push -f", { role: "transparent" }),
  run(["rm", gap("<stdin>", { splits: true })], { typed: "rm", wrappers: [run("xargs rm")] }),
  run(["git", gap("$X")]),
  run(["rm", gap("$(ls *.log)", { splits: true })]),
  run([gap("$X"), "-f"]),
  run(["rm", "a.log", "b.log"], { typed: "rm *.log" }),
  run("rm -rf *"),
  ...[undefined, "src", "/etc", "/home/dev", "/"].flatMap((root) => [
    somewhere(root),
    somewhere(root, ".ts"),
  ]),
  touch("both", "/opt/a*b/c.ts"),
  { kind: "unresolved", source: "eval $X", why: "it is built at run time" },
  { kind: "caution", caution: "reaches-denied", value: "/a*(", why: "it is beneath the directory" },
  ...[{ tool: "gh:issues" }, { tool: "lone" }, { search: "a*" }, { connect: "gh" }, {}].map(
    (input): Access => ({ kind: "mcp", tool: "mcp", targets: mcpTargets(input) }),
  ),
  { kind: "skill", name: "deploy" },
  { kind: "tool", tool: "powershell", text: "Get-Item *" },
];
export const anyCall = fc.array(fc.oneof(fc.constantFrom(...PLAIN), fc.constantFrom(...INTRICATE)), {
  minLength: 1,
  maxLength: 2,
});
