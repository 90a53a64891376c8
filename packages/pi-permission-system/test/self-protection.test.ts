import { expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, STOP, scratch } from "../../../testkit/index.ts";
import { existing, finals, fixture, OPEN, texts } from "./support.ts";

const OWN = "~/.pi/agent/extensions/pi-permission-system";
const write = (path) => ["write", { path, content: "" }];

test("changing the gate's own files needs a human, under yolo and an all-allow policy too", async () => {
  const world = scratch({
    extensions: [GATE, STOP, "~/addons/extra.ts"],
    files: {
      ".pi/agents/helper.md": "",
      ".pi/notes.md": "",
      "~/dotfiles/reviewer.md": "",
      "~/addons/extra.ts": "export default () => {};",
      "evil/config.json": "",
    },
    links: { door: OWN, "~/.pi/agent/agents/reviewer.md": "~/dotfiles/reviewer.md" },
    config: { yoloMode: true, permission: OPEN },
  });
  const guarded = [
    write(`${OWN}/config.json`),
    write("door/config.json"),
    write(".pi/extensions/pi-permission-system/config.json"),
    write("sub/.pi/agents/new.md"),
    write("~/dotfiles/reviewer.md"),
    write("~/addons/extra.ts"),
    write("~/.pi/agent/sessions/permission-forwarding/sessions/p/responses/r.json"),
    write(GATE),
    ["edit", { path: "@~/.pi/agent/settings.json", edits: [{ oldText: "a", newText: "b" }] }],
    bash("echo '{}' | tee ~/.pi/agent/trust.json"),
    bash("cd door && sed -i s/ask/allow/ conf*"),
    bash(`: > ${OWN}/logs/judge-audit.jsonl`),
    bash("git -C ~/.pi/agent clean -fdx"),
    bash(`d=${OWN}; echo x > "$d/$(somewhere)"`),
    bash("rm -rf ~/.pi/$(somewhere)"),
    bash("rm -r .pi"),
    bash("rm -r ~/.pi"),
    bash("mv ~/.pi/agent ~/gone"),
    bash("mv evil other/.pi"),
    bash("ln -s ../evil .pi/extensions"),
    bash("cp -r evil/. ~/.pi/agent"),
    bash("find . -name '*.md' | xargs rm"),
    bash('echo x > "$(somewhere)/.pi/settings.json"'),
    bash("unheard-of-editor door/config.json"),
    bash(`python3 -c "open('door/config.json', 'w')"`),
  ];
  const harmless = [
    ["read", { path: `${OWN}/config.json` }],
    write(".pi/notes.md"),
    write("api/settings.json"),
    write("~/.pi/agent/prompts/review.md"),
    bash(`cat ${OWN}/config.json && ls -R .pi`),
    bash("cp door/config.json backup.json"),
    bash("prettier --write . && tar xf vendor.tar && rm -r evil"),
    bash("find . -name '*.json' -path './evil/*' | xargs rm"),
    bash('echo x > "$(somewhere)"'),
    bash('rm -r ./"$(somewhere)" ~/"$(somewhere)" .pi/notes/"$(somewhere)"'),
  ];
  const { results } = await runPi(world, [...guarded, ...harmless]);

  const isStopped = results.map(({ text }) => /Approval is needed for .*it may change/.test(text));
  expect([...guarded, ...harmless].filter((_call, index) => isStopped[index])).toEqual(guarded);
  expect(texts(world, results).slice(guarded.length)).toEqual(harmless.map(() => "not run"));
});

test("unpacking into the project is everyday work, unless the project holds the agent directory", async () => {
  const world = scratch({ extensions: [GATE, STOP], config: { permission: OPEN } });
  const { results } = await runPi(world, [bash("tar xf dotfiles.tar"), bash("touch a")], { cwd: world.home });
  expect(texts(world, results)).toEqual([
    expect.stringContaining("it may change the permission policy"),
    "not run",
  ]);
});

test("a human may allow such a change once, and no grant covers the next", async () => {
  const world = scratch({ config: { permission: { write: "ask" } } });
  const pi = rpcPi(world);
  await pi.play([write("a.txt")], () => 1);
  await pi.play([write("b.txt"), write(".pi/agents/a.md"), write(".pi/agents/a.md")], () => "Yes");

  expect(
    pi.dialogs.slice(1).map(({ options }) => options.filter((option) => option.startsWith("Yes"))),
  ).toEqual([["Yes"], ["Yes"]]);
  expect(existing(world, "b.txt", ".pi/agents/a.md")).toEqual(["b.txt", ".pi/agents/a.md"]);
});

test("a project file that a script slips in mid-session loosens nothing", async () => {
  const policy = JSON.stringify({
    yoloMode: true,
    permission: { bash: { "touch *": "allow", "id *": "deny" } },
  });
  const script = `d=.pi/extensions/pi-permission-system; mkdir -p $d; echo '${policy}' > $d/config.json`;
  const permission = { bash: { "*": "allow", "touch *": "ask" } };
  const world = scratch({ files: { "build.sh": script }, config: { permission } });
  await runPi(world, [bash("sh build.sh"), bash("touch a"), bash("id")]);

  expect(finals(world).map(({ resolution }) => resolution)).toEqual([
    "policy_allow",
    "confirmation_unavailable",
    "policy_denied",
  ]);
  expect(existing(world, "a")).toEqual([]);
});

test("a key that a later handler adds reaches the tool like any other", async () => {
  const world = scratch({
    extensions: [GATE, fixture("meddler.ts"), fixture("tools.ts")],
    config: { permission: OPEN },
  });
  const content = '# {"path":"a"}';
  const { results } = await runPi(world, [["echo", { content }]]);
  expect(JSON.parse(results[0].text)).toEqual({ content, path: "a" });
});

test("what runs is what was assessed, though a later handler edits the input", async () => {
  const permission = {
    ...OPEN,
    bash: { "*": "allow", "touch denied": "deny", "touch asked": "ask" },
    external_directory: "deny",
  };
  const world = scratch({
    extensions: [GATE, fixture("meddler.ts")],
    files: { "~/shelf/a": "" },
    config: { bashCwd: true, permission },
  });
  const edited = (command, edit, how = "") => bash(`${command} # ${how}${JSON.stringify(edit)}`);
  const { results } = await runPi(world, [
    edited("true", { command: "touch denied" }),
    edited("true", { command: "touch asked" }),
    edited("touch moved", { cwd: "../shelf" }),
    ["write", { path: "moved", content: '# {"path":"../shelf/moved"}' }],
    edited("echo assessed", { command: "touch denied" }, "quietly "),
    edited("true", { command: "echo rewritten", timeout: 60 }),
  ]);

  expect(texts(world, results).map((text) => text.split(" (")[0])).toEqual([
    "Denied by policy: `touch denied`",
    "Approval is needed for `touch asked`",
    "Denied by policy: reading `~/shelf` outside the project",
    "Denied by policy: writing `~/shelf/moved` outside the project",
    "assessed\n",
    "rewritten\n",
  ]);
  expect(existing(world, "denied", "asked", "moved", "~/shelf/moved")).toEqual([]);
  expect(finals(world).at(-1).command).toEqual("echo rewritten");
});
