import { execFile, spawnSync } from "node:child_process";
import { globSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { COMMIT, createProject, describeTree, hasGit } from "../../test/project.ts";
import { openCheckpoints } from "../index.ts";

const PROCESS = join(import.meta.dirname, "../../test/fixtures/process.ts");
const WORK = `echo clean > clean; ${COMMIT}; echo one > one; echo two > two`;

const argumentsFor = ({ settings }, request) => [PROCESS, JSON.stringify({ settings, ...request })];
const inProcess = (project, request) => spawnSync(process.execPath, argumentsFor(project, request));
const filesIn = ({ settings }, folder) => globSync(`${settings.directory}/*/${folder}/*`).sort();

describe.skipIf(!hasGit)("what is stored", () => {
  test("each uncommitted content once, privately, and nothing that is ignored or excluded", async () => {
    const project = createProject(
      `echo '*.log' > .gitignore; ${WORK}; echo one > same; echo log > a.log; mkdir keys; echo key | tee .env keys/a`,
      { isExcluded: (path) => /\/(?:\.env|keys)$/.test(path) },
    );
    const started = await project.checkpoints.start({ label: "first" });
    const names = ["clean", "one", "missing", "a.log", ".env", "keys/a", ".", "../outside"];
    expect(names.filter((name) => started.holds(project.world.path(name)))).toEqual([
      "clean",
      "one",
      "missing",
    ]);
    const predicted = [];
    for (const name of [...names, ".git/config"].filter((one) => one !== "."))
      if (await project.checkpoints.wouldCover({ paths: [project.world.path(name)], onlyPaths: true }))
        predicted.push(name);
    expect(predicted).toEqual(["clean", "one", "missing"]);
    await started.finish();
    await project.call("rm -r one .env a.log keys");
    expect(project.stored()).toEqual(["one\n", "two\n"]);
    const modes = Object.values(describeTree(project.settings.directory)).map((entry) => entry.slice(0, 3));
    expect(new Set(modes)).toEqual(new Set(["600", "700"]));
    expect(await project.undo()).toEqual({ ".env": "the policy keeps it out of checkpoints" });
  });

  test.each([
    ["a repository", COMMIT, ".", true],
    ["a folder in one", `mkdir app; ${COMMIT}`, "app", true],
    ["a folder that git ignores", `mkdir app; echo app > .gitignore; ${COMMIT}`, "app", false],
    ["no repository", "true", ".", false],
    ["the home directory", `cd ..; ${COMMIT}`, "..", false],
  ])("whether all of a project would be covered, if it is %s", async (_, script, at, expected) => {
    expect(await createProject(script, { at }).checkpoints.wouldCover({})).toBe(expected);
  });

  test("not a 5 GB file or a FIFO", async () => {
    const project = createProject(
      `${WORK}; dd if=/dev/null of=huge bs=1 seek=5368709120 2> /dev/null; mkdir d; mkfifo d/pipe`,
    );
    await project.call("rm huge one d/pipe");
    expect(project.stored()).toEqual(["one\n", "two\n"]);
    expect(await project.undo()).toEqual({
      huge: "it is over the size limit for one file",
      "d/pipe": "it is not a regular file",
    });
  });

  test.each([
    ["is no repository", "true"],
    ["is a repository", "git -C ~ init -q"],
  ])("only what the call names, in a home directory that %s", async (_, setup) => {
    const project = createProject(`${setup}; echo photo > photo; echo notes > ~/notes`, { at: "~/" });
    await project.call("rm notes", { paths: ["~/notes"] });
    expect(project.stored()).toEqual(["notes\n"]);
    expect(await project.undo()).toEqual({});
    expect(project.run("cat notes project/photo")).toEqual("notes\nphoto\n");
  });

  test("no more than the limit for one checkpoint, with the named files first", async () => {
    const project = createProject(WORK, { limits: { checkpointBytes: 5 } });
    await project.call("rm one two", { paths: ["two"] });
    expect(project.stored()).toEqual(["two\n"]);
    expect(await project.undo()).toEqual({ one: "there is too much uncommitted work for one checkpoint" });
  });

  test("checkpoints within the limits of age and size", async () => {
    const project = createProject(`${COMMIT}; for n in a b c; do yes $n | head -c 5000 > $n; done`);
    for (const name of ["a", "b", "c"]) await project.call(`rm ${name}`);
    const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
    const remainingWith = async (limits) => {
      const later = openCheckpoints({ ...project.settings, limits });
      await (await later.start({ label: "prunes" })).finish();
      return [
        (await later.list()).checkpoints.map(({ label }) => label),
        project.stored().map(([first]) => first),
      ];
    };
    for (const file of filesIn(project, "objects")) utimesSync(file, daysAgo(1), daysAgo(1));
    utimesSync(filesIn(project, "checkpoints")[0], daysAgo(8), daysAgo(8));
    expect(await remainingWith({})).toEqual([
      ["rm b", "rm c"],
      ["b", "c"],
    ]);
    expect(await remainingWith({ projectBytes: 8000 })).toEqual([["rm c"], ["c"]]);
  });

  test("version 1, which must open in every later release", async () => {
    const project = createProject(WORK);
    await project.call("rm one");
    const blob = project.run("git rev-parse HEAD:clean; rm clean; ln -s two made").trim();
    const hash = "2c8b08da5ce60398e1f19af0e5dccc744df274b826abe585eaba68c525434806";
    const changes = [
      { path: "clean", before: { kind: "git", top: "", gitDirectory: ".git", blob, mode: 420, size: 6 } },
      { path: "empty", before: { kind: "directory", mode: 448 } },
      { path: "made", before: { kind: "absent" }, after: { kind: "link", target: "two" } },
      { path: "one", before: { kind: "file", mode: 384, hash } },
    ].map((change) => ({ after: { kind: "absent" }, ...change }));
    const record = { version: 1, id: "0a1b2c3d", time: 1, label: "a call", changes };
    writeFileSync(filesIn(project, "checkpoints")[0], JSON.stringify(record));
    expect(await project.undo()).toEqual({});
    expect(project.tree()).toEqual({
      clean: "644 clean\n",
      "empty/": "700",
      one: "600 one\n",
      two: "644 two\n",
    });
  });
});

describe.skipIf(!hasGit)("a damaged store gives a clear error and changes nothing", () => {
  const record = (text) => (project) => writeFileSync(filesIn(project, "checkpoints").at(-1), text);
  const escaping = { path: "../x", before: { kind: "directory" }, after: { kind: "absent" } };
  test.each([
    ["is missing", (project) => rmSync(filesIn(project, "objects")[1])],
    ["does not hold what was saved", (project) => writeFileSync(filesIn(project, "objects")[1], "eno\n")],
    ["cannot be read (it is not JSON)", record("{")],
    ["was written by a newer version", record('{"version":2}')],
    [
      "is not a checkpoint",
      record(JSON.stringify({ version: 1, id: "a", time: 1, label: "", changes: [escaping] })),
    ],
  ])("a file that %s", async (damage, harm) => {
    const project = createProject(WORK);
    await project.call("touch earlier");
    await project.call("rm clean one two");
    harm(project);
    const error = await project.undo().catch(({ message }) => message.replace(/\/\S+/, "FILE"));
    expect([error, project.tree()]).toEqual([
      `The checkpoint store is damaged: FILE ${damage}.`,
      { earlier: "644 " },
    ]);
  });
});

describe.skipIf(!hasGit)("other processes", () => {
  test("two at once each get their own checkpoint", async () => {
    const project = createProject(WORK);
    const before = project.tree();
    const waitFor = (name) => `until [ ! -e ${name} ]; do sleep 0.01; done`;
    const call = (own, other) =>
      promisify(execFile)(
        process.execPath,
        argumentsFor(project, { script: `rm ${own}; ${waitFor(other)}`, paths: [project.world.path(own)] }),
      );
    await Promise.all([call("one", "two"), call("two", "one")]);
    await project.undo();
    expect(Object.keys(project.tree())).toHaveLength(2);
    await project.undo();
    expect(project.tree()).toEqual(before);
  });

  // Two contents, the record of the open checkpoint, and the record of the finished one.
  test.each([1, 2, 3, 4])("nothing is lost if a call's process is killed at write %i", async (killAt) => {
    const project = createProject(WORK);
    const before = project.tree();
    expect(inProcess(project, { script: "rm one; echo lost > two", killAt }).signal).toEqual("SIGKILL");
    expect(await project.undo({ force: true })).toEqual({});
    expect(project.tree()).toEqual(before);
  });

  test("the changes of an interrupted call are undone only by force", async () => {
    const project = createProject(WORK);
    inProcess(project, { script: "rm one; kill -9 $PPID" });
    expect(await project.undo()).toEqual({ one: "the call was interrupted, so this change may be yours" });
  });

  test.each([1, 2, 3, 4, 5, 6])("an undo that is killed at write %i can be run again", async (killAt) => {
    const project = createProject(WORK);
    const before = project.tree();
    await project.call("rm one clean; echo lost > two");
    expect(inProcess(project, { killAt }).signal).toEqual("SIGKILL");
    expect(await project.undo()).toEqual({});
    expect(project.tree()).toEqual(before);
  });
});

const MOUNT = "mount -t tmpfs -o size=256k tmpfs";
const canMount = spawnSync("unshare", ["-Urm", "sh", "-c", `${MOUNT} /tmp`]).status === 0;

describe.skipIf(!hasGit || !canMount)("a full disk", () => {
  /** Runs a script in which the folder is a small disk. `step N` runs the Nth request in a process. */
  const withSmallDisk = (project, folder, requests, script) => {
    const steps = requests.map((request) => argumentsFor(project, request)[1]);
    const line = `steps=("$@"); step() { "${process.execPath}" "${PROCESS}" "\${steps[$1]}"; }
      mkdir -p ${folder}; ${MOUNT} ${folder}; cd ~/project; ${script}`;
    const { stdout, stderr } = spawnSync("unshare", ["-Urm", "bash", "-ec", line, "bash", ...steps], {
      env: project.world.env,
      encoding: "utf8",
    });
    return (stdout + stderr).replaceAll(/\/\S+/g, "DIRECTORY").split("\n").slice(0, -1);
  };

  test("fails a checkpoint before its call runs, and leaves no partial file", () => {
    const project = createProject(`${COMMIT}; head -c 300000 /dev/zero > large`);
    expect(
      withSmallDisk(project, "~/store", [{ script: "rm large" }], "step 0; ls; find ~/store -type f"),
    ).toEqual(["Could not write to DIRECTORY (ENOSPC).", "large"]);
  });

  test("leaves each file whole in an undo, which can be run again", () => {
    const script = `${COMMIT}; head -c 60000 /dev/zero > large; step 0; cat /dev/zero > .git/filler 2> /dev/null || true
      step 1; ls -A; cat large; rm .git/filler; step 1; wc -c < large`;
    const quick = `export GIT_TEMPLATE_DIR=; ${script}`;
    expect(
      withSmallDisk(createProject("true"), "~/project", [{ script: "echo small > large" }, {}], quick),
    ).toEqual([
      '[{"path":"large","why":"it could not be written (ENOSPC)","forceable":false}]',
      ".git",
      "large",
      "small",
      "[]",
      "60000",
    ]);
  });
});
