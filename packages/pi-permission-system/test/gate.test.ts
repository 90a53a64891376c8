import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { existing, finals, fixture, NO_UI, OPEN, texts } from "./support.ts";

test("a headless run allows, denies, refuses an ask, and ends with how to allow what it blocked", async () => {
  const rules = { "*": "ask", "echo *": "allow", "pip *": { action: "deny", reason: "use uv" } };
  const world = scratch({ config: { permission: { bash: rules } } });
  const calls = [bash("echo hi"), bash("echo a > a && pip install x"), bash("touch b"), bash("touch b")];
  const { results, stderr, code } = await runPi(world, calls);

  expect(texts(world, results)).toEqual([
    "hi\n",
    'Denied by policy: `pip install x` (bash rule "pip *"). Reason: use uv',
    `Approval is needed for \`touch b\` (bash rule "*"), ${NO_UI}`,
    `Approval is needed for \`touch b\` (bash rule "*"), ${NO_UI}`,
  ]);
  expect([code, existing(world, "a", "b")]).toEqual([0, []]);
  expect(stderr.replaceAll(world.configFile, "CONFIG").split("\n")).toEqual([
    "[pi-permission-system] 3 tool calls were blocked:",
    '- `pip install x` (bash rule "pip *")',
    "  To allow it, change the rule at CONFIG:6",
    '- `touch b` (bash rule "*"), 2 times',
    '  To allow it, add "bash": {"touch *": {"action":"allow","unlessDenied":true}}',
    'Rules go under "permission" in CONFIG',
    "",
  ]);
});

test("one call is one question, a session grant covers all of it, and a deny outranks the grant", async () => {
  const permission = { bash: { "*": "ask", "touch *.lock": "deny" }, external_directory: "ask" };
  const world = scratch({ files: { "~/shelf/a": "" }, config: { permission } });
  const pi = rpcPi(world);
  const call = bash("touch ~/shelf/b && mkdir -p out");
  await pi.play([call, call, bash("touch ~/shelf/c"), bash("touch x.lock")], () => 1);

  expect(pi.dialogs.length).toEqual(1);
  expect(existing(world, "~/shelf/b", "~/shelf/c", "out", "x.lock")).toEqual([
    "~/shelf/b",
    "~/shelf/c",
    "out",
  ]);
});

test("a denial is short, masked and inert however long the command, and corrects a slip", async () => {
  const permission = { ...OPEN, bash: { "*": "allow", "deploy *": "deny" }, external_directory: "deny" };
  const world = scratch({ files: { "lib/main.js": "" }, config: { permission } });
  const { results } = await runPi(world, [
    bash(`deploy --token hunter2hunter2 '\u001b[2J' ${"x".repeat(100_000)}`),
    ["read", { path: "~/lib/main.js" }],
    ["read", { path: "~/lib/other.js" }],
  ]);

  const [long, slip, noSlip] = texts(world, results);
  expect(long).toMatch(
    /^Denied by policy: `deploy --token \[redacted\] '‹ESC›\[2J' x{50,160}…` \(bash rule "deploy \*"\)\.$/,
  );
  const outside = 'outside the project (external_directory_read rule "*").';
  expect([slip, noSlip]).toEqual([
    `Denied by policy: reading \`~/lib/main.js\` ${outside} Did you mean lib/main.js in the project?`,
    `Denied by policy: reading \`~/lib/other.js\` ${outside}`,
  ]);
});

test("bash's cwd is honoured and assessed only where bash declares it", async () => {
  const files = { "name.txt": "root\n", "app/name.txt": "app\n", "~/shelf/name.txt": "shelf\n" };
  const permission = { ...OPEN, external_directory: "deny", path: { "app/secret": "deny" } };
  const calls = [
    bash("cat name.txt", { cwd: "app" }),
    bash("cat ../name.txt", { cwd: "app" }),
    bash("cat secret", { cwd: "app" }),
    bash("echo hi", { cwd: "../shelf" }),
  ];
  const run = async (bashCwd) => {
    const world = scratch({ files, config: { bashCwd, permission } });
    return texts(world, (await runPi(world, calls)).results).map((text) => text.split(/ \(|: No such/)[0]);
  };

  expect(await run(true)).toEqual([
    "app\n",
    "root\n",
    "Denied by policy: reading `~/project/app/secret`",
    "Denied by policy: reading `~/shelf` outside the project",
  ]);
  expect(await run(false)).toEqual([
    "root\n",
    "Denied by policy: reading `~/name.txt` outside the project",
    "cat: secret",
    "hi\n",
  ]);
});

test("a project reached through a link is inside itself", async () => {
  const config = { permission: { ...OPEN, external_directory: "deny" } };
  const world = scratch({ files: { a: "A" }, links: { "~/door": "~/project" }, config });
  const calls = [bash("cat a"), bash("cat ~/door/a"), ["read", { path: "~/project/a" }]];
  const { results } = await runPi(world, calls, { cwd: world.path("~/door") });
  expect(texts(world, results)).toEqual(["A", "A", "A"]);
});

test("a log that cannot be written warns once and changes no verdict", async () => {
  const world = scratch({ config: { permission: { ...OPEN, read: "deny" } } });
  world.write(world.logDir, "a file where the directory should be");
  const { results, stderr } = await runPi(world, [bash("echo 1"), bash("echo 2")]);
  expect(texts(world, results)).toEqual(["1\n", "2\n"]);
  expect(stderr.match(/cannot be written/g)).toEqual(["cannot be written"]);
});

test("yolo mode clears asks but not denies, and shows in the status line", async () => {
  const world = scratch({ config: { yoloMode: true, permission: { bash: { "*": "ask", "id *": "deny" } } } });
  const pi = rpcPi(world);
  const results = await pi.play([bash("echo hi > ~/out"), bash("id")]);
  expect([results.map(({ isError }) => isError), pi.dialogs]).toEqual([[false, true], []]);
  const statuses = pi.events.filter(({ method }) => method === "setStatus");
  expect(statuses.map(({ statusKey, statusText }) => [statusKey, statusText])).toEqual([
    ["pi-permission-system", "yolo"],
  ]);
});

test("an approval lapses if the call means something else by the time it is given", async () => {
  const permission = { ...OPEN, bash: { "*": "ask" }, path: { "*.env": "deny" } };
  const world = scratch({ files: { ".env": "SECRET" }, config: { permission } });
  const results = await rpcPi(world).play([bash("cat later")], () => {
    symlinkSync(".env", world.path("later"));
    return "Yes";
  });
  expect(texts(world, results)).toEqual([
    'Denied by policy: reading `~/project/.env` (path_read rule "*.env").',
  ]);
  expect(finals(world).map(({ event }) => event)).toEqual(["permission_request.blocked"]);
});

test("every call is blocked while the gate fails to load, at the start and on /reload", async () => {
  const copy = "~/packages/gate";
  const world = scratch({
    config: { permission: OPEN },
    extensions: [`${copy}/src/index.ts`, fixture("reload.ts")],
  });
  const original = dirname(dirname(GATE));
  mkdirSync(world.path(copy), { recursive: true });
  cpSync(join(original, "src"), world.path(`${copy}/src`), { recursive: true });
  symlinkSync(join(original, "node_modules"), world.path(`${copy}/node_modules`));
  const file = `${copy}/src/decide/call.ts`;
  const sound = world.read(file);
  const blocked = ["Every tool call is blocked, because the gate failed to load: out of order"];

  world.write(file, 'throw new Error("out of order");');
  const pi = rpcPi(world);
  expect(texts(world, await pi.play([bash("touch a")]))).toEqual(blocked);

  world.write(file, sound);
  await pi.command("/again");
  await pi.play([bash("touch b")]);

  world.write(file, 'throw new Error("out of order");');
  await pi.command("/again");
  expect(texts(world, await pi.play([bash("touch c")]))).toEqual(blocked);
  expect(existing(world, "a", "b", "c")).toEqual(["b"]);
});
