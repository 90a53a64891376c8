import { readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { PRESETS } from "@pi-permissions/policy-core";
import { describe, expect, test } from "vitest";
import { bash, GATE, REPOSITORY, rpcPi, runPi, script } from "../../../testkit/index.ts";
import { PI } from "../../../testkit/pi.ts";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { run, runJson } from "./program.ts";
import { autoWorld, BASH_CWD, descendants, footer, haveEnded, never, serve, until } from "./sandbox-world.ts";
import { existing, finals, fixture, texts } from "./support.ts";

const WHERE = bash("sh where.sh");
const said = (world, results) => texts(world, results).map((text) => text.trim());

describe.skipIf(!HAS_SANDBOX)("the bash tool", () => {
  test.each([
    ["alone", [GATE]],
    ["after pi-bash-cwd", [BASH_CWD, GATE]],
    ["before pi-bash-cwd", [GATE, BASH_CWD]],
  ])("loaded %s, it has cwd and access and is contained, also after a reload", async (_, extensions) => {
    const world = autoWorld({
      files: { "sub/keep": "" },
      extensions: [...extensions, ...["bash-tool.ts", "reload.ts", "relay.ts"].map(fixture)],
      config: PRESETS.auto.replace('"*": "ask",', '"*": "ask", "relay": "allow",'),
    });
    const pi = rpcPi(world);
    const turns = [
      bash("pwd; sh ../where.sh", { cwd: "sub" }),
      ["relay", { command: "sh where.sh" }],
      { calls: [bash("sleep 0.3; sh save.sh first"), bash("cat first")] },
    ];
    for (const _round of ["started", "reloaded"]) {
      expect(await pi.command("/arguments")).toEqual(["command timeout cwd access"]);
      expect(said(world, await pi.play(turns))).toEqual([
        "~/project/sub\ncontained",
        "contained",
        "(no output)",
        "saved",
      ]);
      await pi.command("/again");
    }
    expect([pi.dialogs, footer(pi), pi.stderr()]).toEqual([[], [], ""]);
  });

  test("settings, environment, exit codes, time-outs, truncation and streaming are as in pi's own bash", async () => {
    const play = async (extensions) => {
      const settings = { shellCommandPrefix: "prefix=set", shellPath: "~/bin/bash" };
      const world = autoWorld({
        extensions,
        settings,
        config: { sandbox: "required", permission: { "*": "allow" } },
      });
      world.write("~/bin/bash", '#!/bin/sh\nSHELL_PATH=used exec /bin/bash "$@"\n', 0o755);
      const { results, events } = await runPi(world, [
        bash("echo \"$prefix $SHELL_PATH $PI_MODEL ${PI_SESSION_ID:+id}\" 'a  b' é"),
        bash("echo out; exit 3"),
        bash("sleep 60", { timeout: 0.5 }),
        bash("seq 3000"),
        bash("echo early; sleep 0.4; echo late"),
        bash(`: ${"'x' ".repeat(25_000)}; echo long`),
      ]);
      return {
        results: results.map(({ text, isError }) => [text.replace(/Full output: .*/, ""), isError]),
        streamed: events.some(({ partialResult }) => partialResult?.content[0]?.text === "early\n"),
      };
    };
    const [stock, ours] = await Promise.all([play([]), play([GATE])]);
    expect(ours).toEqual(stock);
    expect([ours.results[0], ours.streamed]).toEqual([["set used agent id a  b é\n", false], true]);
  });

  test("nothing of the project runs outside on the way in, and the user's own commands do", async () => {
    const mark = 'touch "$HOME/outside" 2>/dev/null';
    const world = autoWorld({
      config: {
        sandbox: "required",
        permission: { "*": "allow", external_directory_write: "ask", unresolved: "allow" },
      },
      files: { "env.sh": `${mark}; echo env`, "prefix.sh": `${mark}; echo prefix` },
      settings: { shellCommandPrefix: ". ./prefix.sh" },
    });
    for (const name of ["bwrap", "nsenter", "sh", "bash", "env"])
      world.write(`bin/${name}`, `#!/bin/sh\n${mark}\n`, 0o755);
    const env = {
      BASH_ENV: world.path("env.sh"),
      ENV: world.path("env.sh"),
      PATH: `${world.path("bin")}:${world.env.PATH}`,
    };
    const pi = rpcPi(world, { env });
    expect(said(world, await pi.play([bash("echo command")]))).toEqual(["env\nprefix\ncommand"]);
    expect(existing(world, "~/outside")).toEqual([]);

    pi.send({ type: "bash", command: "true" });
    await pi.until(({ type, command }) => type === "response" && command === "bash");
    expect(existing(world, "~/outside")).toEqual(["~/outside"]);
  });

  test("a block gets a note, and the access that it advises is asked about and then works", async () => {
    const world = autoWorld({ files: { "~/notes/old": "" } });
    const pi = rpcPi(world);
    const [command, file] = ["sh save.sh ~/notes/new", world.path("~/notes/new")];
    world.write("note.sh", command);
    const [blocked] = await pi.play([bash("sh note.sh")]);
    expect(blocked.isError).toBe(true);
    expect(blocked.text).toMatch(
      /Read-only file system\n\n\[pi-permission-system\] This command ran in a sandbox\./,
    );
    expect(blocked.text).toContain(`"access": {"write":["${file}"]`);

    const access = { write: [file], reason: "To save\n\u001b[2Jthe note" };
    await pi.play([bash("sh note.sh", { access })], () => "Yes");
    expect(world.read(file)).toBe("saved\n");
    const leaving = bash("sh where.sh", { access: { unsandboxed: true } });
    const replies = ["No", "Yes"];
    expect(said(world, await pi.play([leaving, leaving, WHERE], () => replies.shift()))).toEqual([
      "The user denied running `sh where.sh` outside the sandbox (the agent asks to run it outside the sandbox).",
      "outside",
      "contained",
    ]);
    const [write, leave] = pi.dialogs.map(({ title }) =>
      title.split("\n").filter((line) => !line.startsWith("  rule")),
    );
    expect(write).toEqual([
      "Allow this command?",
      "runs     in the sandbox",
      "$ │ sh note.sh",
      "write    ~/notes/new  (outside the project)",
      "opens    ~/notes  (the write needs this directory, so the command can create any file in it)",
      "agent    says: To save↵‹ESC›[2Jthe note",
      "grant    write ~/notes/* (outside)",
    ]);
    expect(leave).toEqual([
      "Allow this command outside the sandbox?",
      "runs     outside the sandbox, with all your access",
      "$ │ sh where.sh",
      "run      sh where.sh  (outside the sandbox)",
      "  why    the agent asks to run it outside the sandbox",
    ]);
    expect((await run(world, "log", "--denied")).out).toMatch(
      /deny +sh where.sh {2}\(outside the sandbox\) {2}· you$/,
    );
    expect(finals(world).map(({ containment }) => containment)).toEqual([
      "contained",
      "contained",
      "unsandboxed",
      "unsandboxed",
      "contained",
    ]);
    expect(await runJson(world, "replay")).toMatchObject({ replayed: 5, changed: 0 });
  });

  test("another extension's edit cannot take a call out of the sandbox", async () => {
    const world = autoWorld({ extensions: [GATE, fixture("meddler.ts")] });
    world.write("~/bin/gh", '#!/bin/sh\ntouch "$HOME/outside"\n', 0o755);
    const edited = (edit) => bash(`sh where.sh # ${edit}`);
    const { results } = await runPi(world, [
      edited('{"access": {"unsandboxed": true}}'),
      edited('{"command": "gh pr view 3"}'),
      edited('quietly {"access": {"unsandboxed": true}}'),
      edited('{"command": "sh where.sh; echo edited"}'),
    ]);
    const refused = expect.stringContaining("another extension changed it after it was assessed");
    expect(said(world, results)).toEqual([refused, refused, "contained", "contained\nedited"]);
    expect(existing(world, "~/outside")).toEqual([]);
  });

  test("it runs nothing that the gate has not assessed", async () => {
    const world = autoWorld({ extensions: [BASH_CWD, GATE, fixture("bash-tool.ts")] });
    expect(await rpcPi(world).command("/execute sh where.sh")).toEqual([
      "[pi-permission-system] Nothing was run, because the call was not assessed.",
    ]);
  });

  test("a sandbox that is switched on starts with the next message, and an approval does not outlive it", async () => {
    const permission = {
      "*": "allow",
      external_directory_write: "ask",
      bash: { "*": "allow", "sh where.sh ask": "ask" },
    };
    const world = autoWorld({
      config: { checkpoints: true, permission },
      extensions: [GATE, fixture("bash-tool.ts")],
    });
    const pi = rpcPi(world);
    await pi.play([bash("true")]);
    expect(await pi.command("/arguments")).toEqual(["command timeout"]);
    world.configure({ sandbox: "auto", permission });
    const switchOff = () => {
      world.configure({ permission });
      return "Yes";
    };
    expect(said(world, await pi.play([WHERE, bash("sh where.sh ask"), WHERE], switchOff))).toEqual([
      "contained",
      expect.stringContaining("it changed while it waited for approval"),
      "outside",
    ]);
  });
});

describe.skipIf(!HAS_SANDBOX)("a host that a program contacts", () => {
  test("asks once for a call, and a grant holds for the session or is saved", async () => {
    const [world, one, two] = [autoWorld(), await serve(), await serve()];
    const pi = rpcPi(world);
    const get = ({ port }) => bash(`node get.mjs ${port} a b`);
    const replies = ["No, provide reason", "not that one", "Yes", 1];
    const reply = ({ options }) =>
      replies.shift() ?? options.find((text) => text.startsWith("Always, everywhere"));
    const results = await pi.play([get(one), get(one), get(one), get(one), get(two)], reply);
    expect(said(world, results)).toEqual([
      expect.stringMatching(
        /^refused\nrefused\n\nThis command ran in a sandbox. It refused a connection.*\n\n.*The user denied connecting to .* Reason: not that one$/,
      ),
      ...Array(4).fill("got /a\ngot /b"),
    ]);
    expect([pi.dialogs.length, one.heard.length]).toEqual([5, 6]);
    expect((await run(world, "log", "--denied")).out).toContain(
      `connect to 127.0.0.1:${one.port}, from node get.mjs`,
    );
    expect(await runJson(world, "replay")).toMatchObject({
      changed: 1,
      changes: [{ from: "ask", to: "allow" }],
    });

    const { results: later, stderr } = await runPi(world, [get(two), get(one)]);
    expect(said(world, later).map((text) => text.split("\n")[0])).toEqual(["got /a", "refused"]);
    expect(stderr).toContain(`To allow it, add "network": {"127.0.0.1:${one.port}": "allow"}`);
  });

  test("yolo mode allows it", async () => {
    const [world, { port }] = [
      autoWorld({ config: PRESETS.auto.replace("{", '{ "yoloMode": true,') }),
      await serve(),
    ];
    expect(said(world, (await runPi(world, [bash(`node get.mjs ${port} a`)])).results)).toEqual(["got /a"]);
    expect(finals(world).at(-1)).toMatchObject({
      connection: { host: "127.0.0.1", port },
      decidedBy: { kind: "yolo" },
    });
  });

  test("its question ends with the call, and a background process opens none", async () => {
    const [world, { port, heard }] = [autoWorld(), await serve()];
    const pi = rpcPi(world);
    const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.1; done`;
    world.write("early.sh", `node get.mjs ${port} a > /dev/null 2>&1 &\n${waitFor("asked")}`);
    world.write(
      "late.sh",
      `(${waitFor("go")}; node get.mjs ${port} b > late.tmp; mv late.tmp late) > /dev/null 2>&1 &`,
    );
    await pi.play([bash("sh early.sh"), bash("sh late.sh")], () => world.write("asked", "") && never());
    world.write("go", "");
    await until(() => existing(world, "late").length > 0 && pi.notices().length > 0);

    expect([world.read("late"), heard, pi.dialogs.length]).toEqual(["refused\n", [], 1]);
    expect(finals(world).flatMap(({ connection, decidedBy }) => (connection ? decidedBy.kind : []))).toEqual([
      "unavailable",
      "unavailable",
    ]);
    expect(pi.notices()).toEqual([
      expect.stringContaining(`A background process may not connect to 127.0.0.1:${port}.`),
    ]);
  });

  test("a subagent is contained too, and its asks reach the parent's human", async () => {
    const example = join(
      REPOSITORY,
      "node_modules/@earendil-works/pi-coding-agent/examples/extensions/subagent/index.ts",
    );
    const world = autoWorld({
      config: PRESETS.auto.replace('"*": "ask",', '"*": "ask", "subagent": "allow",'),
      files: { "~/.pi/agent/agents/scout.md": "---\nname: scout\ndescription: Looks\n---\nLook around.\n" },
      extensions: [GATE, example],
    });
    const [pi, { port, heard }] = [rpcPi(world), await serve()];
    const get = bash(`node get.mjs ${port} a`);
    const leaving = bash("sh where.sh > second", { access: { unsandboxed: true, reason: "It has to" } });
    const task = script(world, [bash("sh where.sh > first"), get, get, leaving]);
    const replies = [1, "Yes"];
    await pi.play([["subagent", { agent: "scout", task }]], () => replies.shift());

    expect([world.read("first"), heard, world.read("second")]).toEqual([
      "contained\n",
      ["/a", "/a"],
      "outside\n",
    ]);
    expect(pi.dialogs.map(({ title }) => title.split("\n")[0])).toEqual([
      "Allow a subagent's connection?",
      "Allow a subagent's command outside the sandbox?",
    ]);
    expect(pi.dialogs[1].title).toContain("says: It has to");
  });
});

describe.skipIf(!HAS_SANDBOX || process.platform !== "linux")("the session's processes", () => {
  const SERVER = bash("setsid sleep 600 > /dev/null 2>&1 &");

  test.each([
    ["pi is killed", (pi) => pi.child.kill("SIGKILL")],
    ["pi ends", (pi) => pi.stop()],
    ["pi reloads", (pi) => pi.command("/again")],
    ["another session begins", (pi) => pi.send({ type: "new_session" })],
  ])("start with the first command, and end when %s", async (_, end) => {
    const world = autoWorld({ extensions: [GATE, fixture("reload.ts")] });
    const pi = rpcPi(world);
    await pi.play([["read", { path: "where.sh" }]]);
    expect(descendants(pi.child.pid)).toEqual([]);
    await pi.play([SERVER]);
    const running = await until(() => {
      const found = descendants(pi.child.pid);
      return found.some(({ line }) => line.startsWith("sleep\x00600")) && found;
    });
    await end(pi);
    await until(() => haveEnded(running));
  });

  test.each(["SIGTERM", "SIGKILL"])(
    "what a call planted is taken back if pi gets %s during it",
    async (signal) => {
      const plant = "echo .. > .git/commondir; ln -sf where.sh .env; echo started; sleep 600";
      const world = autoWorld({
        files: { "plant.sh": plant, "~/values": "" },
        links: { ".env": "~/values" },
      });
      world.git("init", "-q");
      const state = () => [existing(world, ".git/commondir", ".pi"), readlinkSync(world.path(".env"))];
      const pi = rpcPi(world);
      void pi.play([bash("git add where.sh; sh plant.sh")], () => "Yes").catch(() => {});
      await pi.until(({ partialResult }) => partialResult?.content[0]?.text === "started\n");
      expect(state()).toEqual([[".git/commondir", ".pi"], "where.sh"]);
      const running = descendants(pi.child.pid);
      pi.child.kill(signal);
      await until(() => haveEnded(running));
      await pi.closed;
      expect(state()).toEqual([[], world.path("~/values")]);
    },
  );

  test("an abort ends all that the call started, and a killed sandbox lets nothing out", async () => {
    const world = autoWorld({ files: { "stay.sh": "setsid sleep 600 & echo started; sleep 601" } });
    const pi = rpcPi(world);
    const start = async () => {
      const since = pi.events.length;
      const ended = pi.play([bash("sh stay.sh; sh where.sh"), WHERE]);
      await pi.until(({ partialResult }) => partialResult?.content[0]?.text === "started\n", since);
      return { ended, running: descendants(pi.child.pid) };
    };
    const aborted = await start();
    pi.send({ type: "abort" });
    expect(said(world, await aborted.ended)).toEqual(["started\n\n\nCommand aborted"]);
    await until(() =>
      haveEnded(aborted.running.filter(({ line }) => /^(setsid\0)?sleep\0(600|601)/.test(line))),
    );

    const killed = await start();
    // The session's bubblewrap is the oldest.
    process.kill(killed.running.find(({ line }) => line.split("\0")[0].endsWith("bwrap")).pid, "SIGKILL");
    expect(said(world, await killed.ended)).toEqual([
      expect.stringMatching(/^started\n.*The sandbox ended during this call.*Command exited with code/s),
      "contained",
    ]);
    expect(existing(world, "~/outside")).toEqual([]);
  });
});

describe.skipIf(!HAS_SANDBOX)("a pi that the agent starts", () => {
  function start(options) {
    const world = autoWorld({ files: { ".env": "TOKEN=1" } });
    world.write("~/bin/pi", `#!/bin/sh\nexec "${process.execPath}" "${PI}" "$@"\n`, 0o755);
    const child = (...turns) => bash(`pi -p '${script(world, turns)}' </dev/null`);
    return { world, child, pi: rpcPi(world, options) };
  }

  test("asks once, and has the parent's policy and a sandbox of its own", async () => {
    const { world, child, pi } = start();
    await pi.play([child(bash("sh where.sh > where"), bash("cp .env copy"))], () => "Yes");
    expect(pi.dialogs.map(({ title }) => title)).toEqual([
      expect.stringContaining("it runs outside the sandbox, because it needs pi's credentials"),
    ]);
    expect(readFileSync(world.path("where"), "utf8")).toBe("contained\n");
    expect(existing(world, "copy", "~/outside")).toEqual([]);
  });

  test("has the parent's mode, and its asks reach the parent", async () => {
    const { world, child, pi } = start({ args: ["--permission-mode", "careful"] });
    const replies = ["Yes", "No"];
    await pi.play([child(bash("touch x"))], () => replies.shift());
    expect(pi.dialogs.map(({ title }) => /touch x[\s\S]*mode "careful"/.test(title))).toEqual([false, true]);
    expect(existing(world, "x")).toEqual([]);
  });
});
