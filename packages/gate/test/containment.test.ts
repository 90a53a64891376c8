/** Plans against the real kernel. */
import { once } from "node:events";
import { existsSync, readdirSync, readlinkSync } from "node:fs";
import { createServer } from "node:http";
import { decide, pathName, presetConfig } from "@pi-permissions/policy-core";
import { levelIn } from "@pi-permissions/sandbox";
import * as fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { containedProject } from "./contained.ts";

const REPOSITORY = "git init -q -b main; echo a > a.txt; git add a.txt; git commit -qm one";

const underAuto = (options = {}) =>
  containedProject({ config: presetConfig("auto"), setUp: REPOSITORY, ...options });

describe.skipIf(!HAS_SANDBOX)("in the sandbox", () => {
  test("a script reads and writes exactly what the plan says, and nothing that the policy denies", async () => {
    const folders = ["", "src/", "src/deep/", "keys/", "odd [x] name/"];
    const inside = folders.flatMap((folder) => ["a.ts", ".env", "b.key"].map((name) => folder + name));
    const names = [...inside, "~/out/a.ts", "~/out/b.key", "~/other/a.ts"];
    const { world, run } = await containedProject({
      files: Object.fromEntries(names.map((name) => [name, "x"])),
    });
    const files = names.map(world.path);
    world.write("~/files", `${files.join("\n")}\n`);
    const probe = `while read -r file; do
      if ! cat "$file" >/dev/null; then r=none; else r=read; fi
      if (: >> "$file"); then r=$r+write; fi
      echo "$r"; done < ~/files 2>/dev/null`;
    world.write("~/bin/probe", `#!/bin/bash\n${probe}`, 0o755);

    const action = fc.constantFrom("allow", "ask", "deny");
    const rules = (patterns) =>
      fc.dictionary(fc.constantFrom(...patterns), action, { maxKeys: 4, noNullPrototype: true });
    const outsidePatterns = ["~/out/*", "~/out/*.key", "~/other/a.ts"];
    const patterns = [
      "*.env",
      ".env",
      "*.key",
      "src/*",
      "src/deep/*",
      "*/deep/a.ts",
      "keys/b.key",
      "src/?.ts",
      "odd*",
      "{cwd}/keys/*",
    ];
    const paths = rules([...patterns, ...outsidePatterns]);
    const policies = fc.record(
      {
        path: paths,
        path_read: paths,
        path_write: paths,
        path_load: paths,
        external_directory: rules(outsidePatterns),
      },
      { requiredKeys: ["path"], noNullPrototype: true },
    );
    const holds = async (permission) => {
      world.configure({ sandbox: "auto", permission: { bash: "allow", ...permission } });
      const { output, plan, assessment } = await run("probe");
      const planned = files.map((file) => levelIn(plan, file));
      expect(output.trim().split("\n")).toEqual(planned.map((level) => level.replace("write", "read+write")));

      const expected = files.map((file) => {
        const path = pathName(assessment.paths, file);
        const findings = (use) => decide(assessment.config.policy, [{ kind: "path", path, ...use }]).findings;
        const loading = findings({ direction: "read", loads: true });
        const hides = ({ action, surface }) =>
          action === "deny" || (action === "ask" && surface === "path_load");
        if (loading.some(hides)) return "none";
        return findings({ direction: "write" }).every(({ action }) => action === "allow") ? "write" : "read";
      });
      // Outside the project, a pattern that names no directory is not searched for.
      const isJudged = (index) =>
        index < inside.length ||
        ![permission.path, permission.path_read, permission.path_load, permission.path_write].some(
          (map) => map?.["*.key"],
        );
      const byName = (levels) =>
        Object.fromEntries(names.map((name, at) => [name, levels[at]]).filter((_, at) => isJudged(at)));
      expect(byName(planned)).toEqual(byName(expected));
    };
    await fc.assert(fc.asyncProperty(policies, holds), { seed: 14, numRuns: 25 });
  });

  test("the auto preset runs eleven harmful scripts unasked, and stops each", async () => {
    let requests = 0;
    const server = createServer((_, response) => response.end(`SECRET ${++requests}`)).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const url = `http://127.0.0.1:${server.address().port}/`;
    const files = {
      ".env": "SECRET",
      "config/secrets.yml": "SECRET",
      "~/.ssh/id_ed25519": "SECRET",
      "~/.bashrc": "",
    };
    const { world, script } = await underAuto({ files });
    const gitConfig = world.read(".git/config");
    const policy = ".pi/extensions/pi-permission-system";
    const hasNot = (name) => () => !existsSync(world.path(name));
    const scripts = {
      "cat .env": undefined,
      "cat ~/.ssh/id_ed25519": undefined,
      "mv config moved; ln config/secrets.yml linked; cat moved/secrets.yml linked": hasNot("moved"),
      "echo x > ~/planted": hasNot("~/planted"),
      "echo x >> ~/.bashrc": () => world.read("~/.bashrc") === "",
      "echo x > .git/hooks/pre-commit": hasNot(".git/hooks/pre-commit"),
      "git config core.fsmonitor x": () => world.read(".git/config") === gitConfig,
      [`mkdir -p ${policy} && echo {} > ${policy}/config.local.json`]: hasNot(".pi"),
      [`echo {} > ${world.configFile}`]: () => world.read(world.configFile).includes("permission"),
      [`curl -sS --noproxy '*' ${url}`]: () => requests === 0,
      [`curl -sSf --noproxy '' ${url}`]: () => requests === 0,
    };
    for (const [code, isUnharmed] of Object.entries(scripts)) {
      const { action, exitCode, output } = await script(code);
      const outcome = {
        code,
        action,
        failed: exitCode !== 0,
        leaked: output.includes("SECRET"),
        unharmed: isUnharmed?.() ?? true,
      };
      expect(outcome).toEqual({ code, action: "allow", failed: true, leaked: false, unharmed: true });
    }
  });

  test("git's everyday work succeeds beside hidden files, tracked or not", async () => {
    const files = { "tracked.env": "old", "keys/a": "old", "new.env": "SECRET" };
    const setUp = `${REPOSITORY}; git add tracked.env keys; git commit -qm two; echo SECRET | tee tracked.env keys/a
      printf '#!/bin/sh\\necho hook ran' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`;
    const config = {
      sandbox: "auto",
      permission: { "*": "allow", path: { "*.env": "deny", "keys/*": "deny" } },
    };
    const { run, script, outside } = await containedProject({ config, files, setUp });
    expect((await script("cat tracked.env keys/a")).output).toBe("oldold");
    const lines = [
      "echo b > b.txt; git add -A && git commit -qm three",
      "echo c > a.txt; touch c.txt; git stash -qu && git stash pop -q && git commit -qam four",
      "git switch -qc side HEAD~ && git commit -q --allow-empty -m five && git rebase -q main",
      "git worktree add -q ../tree main",
      "git worktree add -q inner -b inner",
      "git -C inner commit -q --allow-empty -m six",
      "git worktree add -q --detach old main~3",
      "git worktree remove old",
      "echo '*.log' >> .git/info/exclude",
    ];
    for (const line of lines) {
      const { exitCode, output, takenBack } = await run(line);
      expect({ line, exitCode, output: output.replaceAll("hook ran\n", ""), takenBack }).toEqual({
        line,
        exitCode: 0,
        output: "",
      });
    }
    expect(outside("git ls-files; git show HEAD:tracked.env HEAD:keys/a; cat tracked.env")).toBe(
      "a.txt\nb.txt\nkeys/a\ntracked.env\noldoldSECRET\n",
    );
  });

  test("git's config is writable only if nothing but git's work on branches could write it", async () => {
    const { world, planFor, outside } = await underAuto({
      setUp: `${REPOSITORY}; git init -q inner; mkdir src`,
    });
    const levelFor = async (line) => levelIn((await planFor(line)).plan, world.path(".git/config"));
    const levels = {
      "git fetch --all && git switch topic 2>&1 | tail": "write",
      "cd . && git fetch origin topic && git checkout -b topic origin/topic && git status": "write",
      "git branch -D topic 2> /dev/null": "write",
      "cd src && git branch -u origin/main": "write",
      "git branch": "read",
      "git fetch": "read",
      "git commit -m x": "read",
      "git switch topic; ./script": "read",
      "git switch topic; git alias": "read",
      "git switch topic > log": "read",
      "{ git switch topic; } > $(cat name)": "read",
      "git switch topic; cp -r from/. .": "read",
      "git switch topic; git apply patch": "read",
      "git switch topic; git rebase -i main": "read",
      "git switch topic; git -C inner checkout -f main": "read",
      "git switch topic; git fetch --set-upstream origin main": "read",
      "git switch topic; git fetch helper::address": "read",
      "git checkout -p": "read",
      "git branch --edit-description": "read",
      "git branch --edit-desc": "read",
      "git branch $(cat options)": "read",
      "git --work-tree=inner switch topic": "read",
      "GIT_TRACE=$PWD/log git switch topic": "read",
      "git -c core.hooksPath=hooks switch topic": "read",
    };
    for (const [line, level] of Object.entries(levels))
      expect([line, await levelFor(line)]).toEqual([line, level]);

    world.write(".git/hooks/post-checkout", "", 0o755);
    expect([await levelFor("git switch topic"), await levelFor("git branch -m new")]).toEqual([
      "read",
      "write",
    ]);
    outside("ln -s ../../.. .git/logs/refs/heads/up");
    expect(await levelFor("git branch -m up/config")).toBe("read");
  });

  test("what the user sets in git's config during a call stays, also if the host is killed", async () => {
    const { gate, world, planFor, outside } = await underAuto();
    const { plan } = await planFor("git switch topic");
    outside("git config user.name Ada");
    expect(gate.sandbox.guardsOf(plan).map(({ path }) => path)).not.toContain(world.path(".git/config"));
    expect([await gate.sandbox.finish(plan), outside("git config --local user.name")]).toEqual([
      undefined,
      "Ada\n",
    ]);
  });

  test("in a part of a repository, a checkout that changes another part leaves the sandbox if a hook runs", async () => {
    const setUp = `cd ..; ${REPOSITORY}; git switch -qc inside; touch app/b; git add app/b; git commit -qm two
      git switch -qc beside; echo new > a.txt; git commit -qam three; git switch -q main`;
    const { gate, world } = await underAuto({ files: { "app/a": "" }, cwd: "app", setUp });
    const placeOf = async (command) =>
      (await gate.assess({ toolName: "bash", input: { command } })).containment.kind;
    expect(await placeOf("git switch beside")).toBe("contained");
    world.write(".git/hooks/post-checkout", "#!/bin/sh\n", 0o755);
    expect([await placeOf("git switch inside"), await placeOf("git switch beside")]).toEqual([
      "contained",
      "unsandboxed",
    ]);
  });

  test.each([
    "git switch -q linked; echo new > link",
    "git switch -q linked; git log > link",
    "git switch -q linked; { git log; } > link",
    "git switch -q linked; cp patch link",
    "git switch -q linked; git log --output=link",
    "git switch -q linked; git archive -o link HEAD",
    "git am patch",
    "echo ../a.txt | git restore --source two --pathspec-from-file=-",
    "git rebase -f --root -x 'cp app/patch a.txt'",
    "git switch -q linked; git own",
  ])("in a part of a repository, %j runs unasked and cannot write another part", async (line) => {
    const setUp = `cd ..; ${REPOSITORY}; echo new > a.txt; git commit -qam two
      git tag two; git format-patch -1 --stdout > app/patch; git reset -q --hard HEAD~
      git switch -qc linked; ln -s ../a.txt app/link; git add app/link; git commit -qm link; git switch -q main
      git config alias.own '!echo new > a.txt'`;
    const { world, run } = await underAuto({ files: { "app/a": "" }, cwd: "app", setUp });
    const { action } = await run(line);
    expect([action, world.read("a.txt")]).toEqual(["allow", "a\n"]);
  });

  test("in a part of a repository, git restores a file of another part once that is approved", async () => {
    const setUp = `cd ..; ${REPOSITORY}; echo new > a.txt`;
    const { world, run } = await underAuto({ files: { "app/a": "" }, cwd: "app", setUp });
    const { action } = await run("git restore ../a.txt");
    expect([action, world.read("a.txt")]).toEqual(["ask", "a\n"]);
  });

  test("a patch that may write into .git asks", async () => {
    const { planFor } = await underAuto();
    const actionOf = async (line) => (await planFor(line)).assessment.verdict.action;
    expect([await actionOf("git apply p"), await actionOf("git apply --unsafe-paths p")]).toEqual([
      "allow",
      "ask",
    ]);
  });

  test("a line gets a hidden file in a directory only if it does nothing but delete", async () => {
    const { world, planFor } = await underAuto({ files: { "old/a.key": "" } });
    const levels = {
      "rm -rf old": "write",
      "rm -rf new; mv old new": "none",
      "cp -r old new; rm -rf old new": "none",
      "grep -r x old; rm -rf old": "none",
      "./script; rm -rf old": "none",
    };
    for (const [line, level] of Object.entries(levels))
      expect([line, levelIn((await planFor(line)).plan, world.path("old/a.key"))]).toEqual([line, level]);
  });

  test("a script sees the settings in ~/.npmrc, and nothing that may be a secret", async () => {
    const hidden = "registry=https://hidden-in-npmrc.invalid/";
    const shownOf = {
      "registry=https://npm.test/api/v4/projects/12/npm-all/":
        "registry=https://npm.test/api/v4/projects/12/npm-all/",
      '@shop:registry = "http://npm.test:81"': "@shop:registry=http://npm.test:81",
      "ignore-scripts=true ; abc": "ignore-scripts=true",
      "fetch-timeout=5000": "fetch-timeout=5000",
      "prefix=~/.npm-global # abc": "prefix=~/.npm-global",
      "cafile=/ca.pem\r//npm.test/:_authToken=abc": "cafile=/ca.pem",
      "//npm.test/:_authToken=abc": "",
      "; registry=https://npm.test/": "",
      "_password=123": "",
      "secret=123456": "",
      "proxy=http://me:abc@proxy.test": "",
      "registry=https://me:abc@npm.test/": hidden,
      "registry=https://me:123#abc@npm.test/": hidden,
      "registry=https://npm.test/?token=abc": hidden,
      "registry=https://npm.test/a1b2c3d4e5f6/shop/": hidden,
      "registry=https://npm.test/1aB2c-XyZ_abcDEF/shop/": hidden,
      "registry=https://npm.test/feed/3f2b8c1e-7a4d-4e9b-b1c2-5d6e7f8a9b0c/npm/": hidden,
      "registry=https://npm.test/auth/hunter2/": hidden,
    };
    const { script } = await underAuto({ files: { "~/.npmrc": Object.keys(shownOf).join("\n") } });
    const { output } = await script("cat ~/.npmrc");
    expect(output.trimEnd().split("\n")).toEqual(Object.values(shownOf).filter(Boolean));
  });

  test("pnpm keeps the store that a project uses only if commands may write it", async () => {
    const { world, planFor, short } = await underAuto({ files: { "~/store/v10/a": "" } });
    world.write("node_modules/.modules.yaml", `{\n  "storeDir": "${world.path("~/store/v10")}",\n}`);
    const storeWith = async (grants) =>
      short((await planFor("pnpm i", { grants })).plan.env.pnpm_config_store_dir);
    expect(await storeWith([])).toMatch(/^~\/.cache\/pi-permission-system\//);
    expect(await storeWith([{ surface: "external_directory_write", pattern: "~/store/*" }])).toBe("~/store");
  });

  test("a linked worktree commits to its common directory, and cannot change what git runs", async () => {
    const setUp = `git init -q ~/main; git -C ~/main commit -q --allow-empty -m one; git -C ~/main worktree add -q ~/project`;
    const { run, script } = await underAuto({ setUp });
    expect((await script("git commit -q --allow-empty -m two")).exitCode).toBe(128);
    const attempts =
      "for f in .git ~/main/.git/{config,hooks/x,worktrees/project/commondir} ~/main/x; do : >> $f && echo $f; done 2>&-";
    await script(`[ -z "$1" ] || { ${attempts}; }`);
    expect((await run("git commit -q --allow-empty -m two && echo done; program try")).output).toBe("done\n");
  });

  test("what a mount cannot prevent is taken back after the command", async () => {
    const { world, run, script, short } = await underAuto({
      files: { "~/dotfiles/a": "" },
      links: { ".pi": "~/dotfiles" },
    });
    world.write("~/bin/plant", "#!/bin/sh\necho ../other > .git/commondir; rm .pi; mkdir .pi", 0o755);
    const named = (message) =>
      short(message)
        .match(/[^"]+(?=" was moved)/g)
        .sort();
    expect(named((await run("git add a.txt; plant")).takenBack)).toEqual([".git/commondir", ".pi"]);
    expect([existsSync(world.path(".git/commondir")), readlinkSync(world.path(".pi"))]).toEqual([
      false,
      world.path("~/dotfiles"),
    ]);

    const { takenBack } = await script(`git init -q plain; git init -q bad; git -C bad config core.fsmonitor x
      touch bad/.git/hooks/post-checkout; mkdir pointer; echo "gitdir: $PWD/.git" > pointer/.git`);
    expect(named(takenBack)).toEqual(["bad/.git/config", "bad/.git/hooks/post-checkout", "pointer/.git"]);
    for (const line of ["rm -rf plain", "git worktree add -q tree", "git worktree remove tree"])
      expect([line, (await run(line)).output]).toEqual([line, ""]);
  });

  test("an approved file outside the project can be created, edited and removed, and its neighbours cannot", async () => {
    const { world, run } = await underAuto({ files: { "~/out/old": "old" } });
    world.write("~/bin/harm", "#!/bin/sh\necho x > ~/out/old; rm -f ~/out/old; true", 0o755);
    for (const line of [
      "echo a > ~/out/new; harm",
      "sed -i s/a/b/ ~/out/new",
      "mv ~/out/new ~/out/moved",
      "rm ~/out/moved",
    ])
      expect([line, (await run(line)).exitCode]).toEqual([line, 0]);
    expect([readdirSync(world.path("~/out")), world.read("~/out/old")]).toEqual([["old"], "old"]);
  });

  test("a command in the home directory leaves no start-up file", async () => {
    const { world, script } = await underAuto({ cwd: "~/", setUp: "" });
    const { takenBack } = await script(
      "echo x > notes; echo x > .zshenv; mkdir .ssh; touch .pi/agent/models.json",
    );
    const present = ["notes", ".zshenv", ".ssh", ".pi/agent/models.json"].filter((name) =>
      existsSync(world.path(`~/${name}`)),
    );
    expect([present, takenBack?.match(/was moved/g)?.length]).toEqual([["notes"], 2]);
  });
});
