import { createPaths, posix, windows } from "@pi-permissions/path-canon";
import { expect, test } from "vitest";
import { gap, paths, policyOf, run, somewhere, touch, use } from "../../test/build.ts";
import {
  type Access,
  type CommandAccess,
  createPolicy,
  decide,
  mcpTargets,
  mcpToolTargets,
  type Permission,
  pathAccess,
  suggestGrants,
} from "../index.ts";

const grantsFor = (accesses: Access[], permission: Permission = {}) =>
  suggestGrants(decide(policyOf(permission), accesses).findings, paths);
const suggested = (accesses: Access[], permission?: Permission) =>
  grantsFor(accesses, permission).map(({ surface, pattern }) => `${surface} ${pattern}`);

test.each<[string | CommandAccess, string]>([
  ["make", "make"],
  ["make all", "make *"],
  ["git status", "git status*"],
  ["git commit -m x", "git commit *"],
  ["git push origin main", "git push *"],
  ["npm run build --watch", "npm run build *"],
  ["npm run", "npm run"],
  ["docker compose up -d", "docker compose up *"],
  ["gh pr view 7", "gh pr view *"],
  ["uv run pytest -x", "uv run pytest *"],
  ["curl -f example.com", "curl *"],
  ["go env GOPATH", "go env *"],
  ["pip install node", "pip install *"],
  ["./a*b x", "./a?b *"],
  [run("git -C docs commit -m x", { aliases: [["git", "commit", "-m", "x"]] }), "git -C docs commit *"],
  [run("npm test x", { hijack: "NODE_OPTIONS=*" }), "NODE_OPTIONS=? npm test *"],
  [run(["make", gap("$X")]), "make *"],
  [run(["git", gap("$X"), "a"]), "git $X a"],
  [run(["rm", gap("ls", { suffix: ".md" })], { typed: "rm" }), "rm <ls>.md"],
  [run(["", "a"], { typed: "'' a" }), "'' a"],
  [run("rm a.log b.log", { typed: "rm *.log" }), "rm ?.log"],
  [run("rm a.log", { typed: "rm $file" }), "rm a.log"],
  [run(["rm", "a b"], { typed: 'rm "a b"' }), 'rm "a b"'],
  [run("sudo ls", { typed: "\\sudo ls", role: "elevating" }), "sudo ls"],
  [run("tool purge", { destructive: true }), "tool purge"],
  [run("runner make", { role: "wrapper" }), "runner make"],
])("%j suggests %s", (command, pattern) => {
  expect(suggested([typeof command === "string" ? run(command) : command])).toEqual([`bash ${pattern}`]);
});

test.each([
  "rm -r build",
  "/bin/rm x",
  "rm.exe x",
  "python3.12 -c pass",
  "bash run.sh",
  "uv run python -c pass",
  "git reset --hard",
  "git push --force-with-lease",
  "git push origin +main",
  "git branch -D topic",
  "git stash drop",
  "kubectl delete pod a",
  "npm --prefix a test",
  "cargo +nightly build",
])("%s suggests only itself", (command) => {
  expect(suggested([run(command)])).toEqual([`bash ${command}`]);
});

test("a literal star does not become a wide grant", () => {
  const grants = grantsFor([run("rm -r *")]);
  const verdicts = ["rm -r *", "rm -r .", "rm -r src"].map(
    (text) => decide(policyOf(), [run(text)], grants).action,
  );
  expect(verdicts).toEqual(["allow", "ask", "ask"]);
});

const mcp = (input: object): Access => ({ kind: "mcp", tool: "mcp", targets: mcpTargets(input) });
const builtIn: Access = { kind: "mcp", tool: "mcp__gh__pr", targets: mcpToolTargets("mcp__gh__pr") };

test.each<[Access, Permission, string[]]>([
  [touch("read", "/opt/a/b.txt"), {}, ["external_directory_read /opt/a/*"]],
  [
    touch("write", "/opt/a/b.txt"),
    { external_directory: { "*.txt": "ask" } },
    ["external_directory_write /opt/a/*"],
  ],
  [touch("both", "/opt/a*/b.txt"), {}, ["external_directory /opt/a?/*"]],
  [touch("read", "/opt/a"), {}, ["external_directory_read /opt/a", "external_directory_read /opt/a/*"]],
  [touch("read", "/a.txt"), {}, ["external_directory_read /a.txt"]],
  [touch("read", "/"), {}, ["external_directory_read /"]],
  [
    touch("read", "/home/dev/notes"),
    {},
    ["external_directory_read /home/dev/notes", "external_directory_read /home/dev/notes/*"],
  ],
  [touch("read", "/home"), {}, ["external_directory_read /home"]],
  [touch("read", "/home/dev/.bashrc"), {}, ["external_directory_read /home/dev/.bashrc"]],
  [touch("read", "a.pem"), { path: { "*.pem": "ask" } }, ["path_read /home/dev/project/a.pem"]],
  [
    touch("read", "src"),
    { path: { src: "ask" } },
    ["path_read /home/dev/project/src", "path_read /home/dev/project/src/*"],
  ],
  [use("edit", "src/a.ts"), {}, ["edit /home/dev/project/src/*"]],
  [somewhere("/opt"), {}, ["external_directory_read /opt/*"]],
  [somewhere(undefined), {}, ["unresolved $X"]],
  [use("fetch"), {}, ["fetch *"]],
  [{ kind: "tool", tool: "powershell", text: "dir *" }, {}, ["powershell dir ?"]],
  [{ kind: "skill", name: "deploy" }, {}, ["skill deploy"]],
  [mcp({ tool: "gh:pr" }), {}, ["mcp gh:*"]],
  [mcp({ tool: "pr" }), {}, ["mcp pr"]],
  [mcp({ connect: "a:b" }), {}, ["mcp mcp_connect_a:b"]],
  [mcp({ search: "pr" }), {}, ["mcp pr", "mcp mcp_search"]],
  [builtIn, {}, ["mcp gh:*"]],
  [builtIn, { mcp__gh__pr: "ask" }, ["mcp__gh__pr *"]],
])("suggestion %#", (access, permission, expected) => {
  expect(suggested([access], permission)).toEqual(expected);
});

test("only what asks is granted, and each grant once", () => {
  const commands = ["make a", "make b", "ls", "rm x"].map((text) => run(text));
  expect(suggested(commands, { bash: { ls: "allow", "rm *": "deny" } })).toEqual(["bash make *"]);
});

test("a call that changes the gate's own files can only be allowed once", () => {
  expect(suggested([run("make a"), { kind: "caution", caution: "protected", value: "/a", why: "" }])).toEqual(
    [],
  );
});

test("a home that is a link is not granted by its real name", () => {
  const disk = (path: string) =>
    path === "/me"
      ? ({ kind: "link", target: "/data/me" } as const)
      : ({ kind: path.endsWith(".txt") ? "file" : "directory" } as const);
  const linked = createPaths({ cwd: "/app", home: "/me", flavour: posix, disk });
  const { findings } = decide(createPolicy([], linked), [pathAccess(linked, "read", "/me/a.txt")]);
  expect(suggestGrants(findings, linked).map(({ pattern }) => pattern)).toEqual(["/data/me/a.txt"]);
});

test("on Windows, no drive is granted whole", () => {
  const disk = (path: string) => ({ kind: path.endsWith(".txt") ? "file" : "directory" }) as const;
  const pc = createPaths({ cwd: "C:\\app", home: "C:\\Users\\me", flavour: windows, disk });
  const accesses = ["D:\\a.txt", "D:\\Data\\a.txt"].map((path) => pathAccess(pc, "read", path));
  const grants = suggestGrants(decide(createPolicy([], pc), accesses).findings, pc);
  expect(grants.map(({ pattern }) => pattern)).toEqual(["D:\\a.txt", "D:\\Data\\*"]);
  expect(decide(createPolicy([], pc), accesses, grants).action).toBe("allow");
});
