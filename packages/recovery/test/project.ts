import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { createWorld } from "../../../testkit/world.ts";
import { openCheckpoints } from "../src/index.ts";

export const hasGit = spawnSync("git", ["--version"]).status === 0;

/** Makes a repository with one commit of whatever is in the directory. */
export const COMMIT = "git init -q -b main; git add -A; git commit -q --allow-empty -m first";

/** Every entry beneath a directory, with its mode and content. Names and contents are bytes, kept as Latin-1. */
export function describeTree(directory, { skip = [".git"] } = {}) {
  const entries = {};
  const visit = (prefix) => {
    const onDisk = (name) => Buffer.concat([Buffer.from(`${directory}/`), Buffer.from(name, "latin1")]);
    for (const name of readdirSync(onDisk(prefix), "latin1").sort()) {
      const path = prefix + name;
      const stats = lstatSync(onDisk(path));
      const mode = (stats.mode & 0o7777).toString(8);
      if (skip.includes(name) && stats.isDirectory()) continue;
      if (stats.isSymbolicLink()) entries[path] = `-> ${readlinkSync(onDisk(path), "latin1")}`;
      else if (stats.isFile()) entries[path] = `${mode} ${readFileSync(onDisk(path), "latin1")}`;
      else entries[`${path}/`] = mode;
      if (stats.isDirectory()) visit(`${path}/`);
    }
  };
  if (existsSync(directory)) visit("");
  return entries;
}

/** A scratch project in which `script` has run, with its checkpoints. */
export function createProject(script, { at = ".", ...options } = {}) {
  const world = createWorld();
  onTestFinished(() => {
    spawnSync("chmod", ["-R", "u+rwx", world.home]);
    world.remove();
  });
  const run = (line, cwd = project) => {
    const { status, stdout, stderr } = spawnSync("bash", ["-ec", `umask 022; ${line}`], {
      cwd,
      env: world.env,
      encoding: "utf8",
    });
    expect({ status, stderr: status === 0 ? "" : stderr }).toEqual({ status: 0, stderr: "" });
    return stdout;
  };
  const project = world.path(at).replace(/\/$/, "");
  run(script, world.project);
  const settings = { project, directory: world.path("~/store"), env: world.env, ...options };
  const checkpoints = openCheckpoints(settings);

  return {
    world,
    project,
    settings,
    checkpoints,
    run,
    tree: () => describeTree(project),
    /** The contents of every stored file. */
    stored: () =>
      Object.entries(describeTree(settings.directory))
        .filter(([path]) => /objects\/./.test(path))
        .map(([, entry]) => entry.slice("600 ".length))
        .sort(),
    /** Runs a script as a call, and returns its checkpoint. */
    async call(line, { paths = [], ...request } = {}) {
      const started = await checkpoints.start({ label: line, paths: paths.map(world.path), ...request });
      run(line);
      return started.finish();
    },
    /** Returns what was left alone, as reasons by path. */
    async undo(target) {
      const { leftAlone } = await checkpoints.undo(await checkpoints.planUndo(target));
      return Object.fromEntries(leftAlone.map(({ path, why }) => [path, why]));
    },
  };
}
