import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { PRESETS } from "@pi-permissions/policy-core";
import { describe, expect, test } from "vitest";
import { bash, GATE, rpcPi, runPi, scratch } from "../../../testkit/index.ts";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { spawnProgram } from "./program.ts";
import { autoWorld, footer, until } from "./sandbox-world.ts";
import { existing, finals, fixture, texts } from "./support.ts";
import { HAS_TMUX, terminal } from "./terminal.ts";

const WHERE = bash("sh where.sh");

/** Each takes bubblewrap away, and returns the environment to run in. */
const MACHINES = {
  missing(world) {
    world.write("~/bin/keep", "");
    for (const name of ["sh", "touch"]) symlinkSync(`/bin/${name}`, world.path(`~/bin/${name}`));
    return { PATH: world.path("~/bin") };
  },
  broken(world) {
    world.write(
      "~/bin/bwrap",
      "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1\n",
      0o755,
    );
    return {};
  },
};

describe.skipIf(process.platform !== "linux").each(Object.entries(MACHINES))(
  "with bubblewrap %s",
  (_, prepare) => {
    test("the picker recommends balanced", async () => {
      const world = scratch();
      const pi = rpcPi(world, { env: prepare(world) });
      await pi.command("/permission-system init", () => 0);
      expect(pi.dialogs[0].options).toEqual([
        expect.stringMatching(/^balanced .*\(recommended\)$/),
        expect.stringMatching(/^strict /),
        expect.stringMatching(/^open /),
        "auto      needs a sandbox, and none works here",
      ]);
    });

    test("programs ask, the user is told once, and the program says the same", async () => {
      const world = autoWorld();
      const env = prepare(world);
      const { cause, fix, ...report } = JSON.parse(spawnProgram(world, ["sandbox", "--json"], env).out);
      expect(report).toEqual({ ok: false, setting: "auto", kind: "unavailable" });
      expect(spawnProgram(world, ["sandbox"], env)).toEqual({
        out: `There is no sandbox.\n${cause}\n${fix}\nThe "sandbox" setting is "auto".\n`,
        error: "",
        code: 1,
      });
      const explained = JSON.parse(spawnProgram(world, ["explain", "--json", "sh where.sh"], env).out);
      expect(explained).toMatchObject({ verdict: "ask", containment: "unavailable" });

      const pi = rpcPi(world, { env });
      const replies = ["No", "Yes"];
      const results = await pi.play([WHERE, WHERE, bash("echo read-only")], () => replies.shift());
      expect(texts(world, results)).toEqual([
        expect.stringMatching(/^The user denied/),
        "outside\n",
        "read-only\n",
      ]);
      expect(pi.dialogs[0].title).toContain("with all your access, because there is no sandbox");
      expect(pi.notices()).toEqual([
        `[pi-permission-system] There is no sandbox, so commands run outside it, and may ask first. ${cause} ${fix} Then type /reload.`,
      ]);
      expect(footer(pi)).toEqual(["no sandbox"]);
      expect(finals(world).map(({ containment }) => containment)).toEqual(Array(3).fill("unavailable"));
    });

    test("a required sandbox refuses every command, even in yolo mode", async () => {
      const world = autoWorld({
        config: { sandbox: "required", yoloMode: true, permission: { "*": "allow" } },
      });
      const { results, stderr } = await runPi(world, [WHERE], { env: prepare(world) });
      expect([results[0].isError, existing(world, "~/outside")]).toEqual([true, []]);
      expect(stderr).toContain("There is no sandbox, so commands are refused.");
      expect(stderr).toContain("To allow it, mend the sandbox: pi-permissions sandbox says how.");
    });
  },
);

test.skipIf(!HAS_SANDBOX || process.platform !== "linux")(
  "a missing bubblewrap shows before the first command, and works after an install and a reload",
  async () => {
    const world = autoWorld({ extensions: [GATE, fixture("reload.ts")] });
    const pi = rpcPi(world, { env: MACHINES.missing(world) });
    await pi.until(({ method }) => method === "notify");
    expect([footer(pi), pi.notices()]).toEqual([
      ["no sandbox"],
      [expect.stringContaining("is not installed")],
    ]);

    for (const name of ["bwrap", "nsenter"])
      symlinkSync(execFileSync("which", [name], { encoding: "utf8" }).trim(), world.path(`~/bin/${name}`));
    await pi.command("/again");
    expect(texts(world, await pi.play([WHERE]))).toEqual(["contained\n"]);
  },
);

test.skipIf(!HAS_TMUX || process.platform !== "linux")(
  "the terminal's footer shows that there is no sandbox",
  async () => {
    const world = autoWorld();
    MACHINES.broken(world);
    const screen = terminal(world, [bash("pwd")]);
    await screen.see("Done.");
    const shown = await screen.see(/^no sandbox$/m);
    expect(shown.trimEnd().split("\n").at(-1)).toBe("no sandbox");
  },
);

test("another extension's bash stays, and means no sandbox", async () => {
  const other = fixture("other-bash.ts");
  const pi = rpcPi(autoWorld({ extensions: [GATE, other] }));
  await until(() => footer(pi).length > 0);
  expect((await pi.play([WHERE], () => "Yes")).map(({ text }) => text)).toEqual(["outside\n"]);
  expect([pi.dialogs.length, footer(pi)]).toEqual([1, ["no sandbox"]]);
  expect(await pi.command("/permission-system sandbox")).toEqual([
    expect.stringContaining(`There is no sandbox.\nThe bash tool comes from ${other}.`),
  ]);
});

describe.skipIf(!HAS_SANDBOX)("with a sandbox", () => {
  test("a bash that takes over during the session is noticed", async () => {
    const world = autoWorld({ extensions: [fixture("other-bash.ts"), GATE] });
    const pi = rpcPi(world, { env: { LATE: "1" } });
    expect(texts(world, await pi.play([WHERE]))).toEqual(["contained\n"]);
    await pi.command("/take");
    expect(texts(world, await pi.play([WHERE]))).toEqual([expect.stringMatching(/^The user denied/)]);
    expect([existing(world, "~/outside"), footer(pi)]).toEqual([[], ["no sandbox"]]);
  });

  test("the commands say that it works, and where a call would run", () => {
    const world = autoWorld({ config: undefined });
    spawnProgram(world, ["init", "--preset", "auto"]);
    expect(spawnProgram(world, ["sandbox"])).toEqual({
      out: 'The sandbox works.\nThe "sandbox" setting is "auto".\n',
      error: "",
      code: 0,
    });
    const explain = (...args) => spawnProgram(world, ["explain", ...args]).out;
    expect(JSON.parse(explain("--json", "npm test"))).toMatchObject({
      verdict: "allow",
      containment: "contained",
    });
    expect(explain("npm test")).toContain("\nIt runs in the sandbox.\n");
    expect(explain("make", "--input", '{"access": {"unsandboxed": true}}')).toContain(
      "\nIt runs outside the sandbox, with all your access.\n",
    );
  });

  test("another extension is not told that a program is allowed, since it may run the program itself", async () => {
    const pi = rpcPi(autoWorld({ config: PRESETS.auto, extensions: [GATE, fixture("sibling.ts")] }));
    await pi.play([WHERE]);
    const [answer] = await pi.command('/service ["checkPermission", "bash", "sh where.sh"]');
    expect(JSON.parse(answer)).toMatchObject({ state: "ask", matchedPattern: "@contained" });
  });
});
