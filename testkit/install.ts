/** The two ways in which users get the packages, made from the working tree into a scratch directory. */
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { PI } from "./pi.ts";
import { REPOSITORY, type ScratchWorld } from "./world.ts";

export async function run(
  program: string,
  args: readonly string[],
  cwd: string,
  env = process.env,
): Promise<string> {
  try {
    return (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;
  } catch (error) {
    throw new Error(`${(error as Error).message}\n${(error as { stdout?: string }).stdout}`);
  }
}

/** The scratch home, with the real one's npm cache and registry settings. */
async function npmEnvironment(world: ScratchWorld): Promise<NodeJS.ProcessEnv> {
  const setting = async (name: string): Promise<string> =>
    (await run("npm", ["config", "get", name], world.project)).trim();
  // npm hands a script its own settings, and those of this repository do not belong in another.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(?:npm_(?!config_registry)|PI_)/.test(name),
  );
  return {
    ...Object.fromEntries(inherited),
    ...world.env,
    npm_config_cache: await setting("cache"),
    npm_config_userconfig: await setting("userconfig"),
    npm_config_prefer_offline: "true",
    npm_config_audit: "false",
  };
}

export async function npmInstall(
  world: ScratchWorld,
  directory: string,
  args: readonly string[],
): Promise<void> {
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "package.json"), '{ "private": true, "type": "module" }');
  await run("npm", ["install", ...args], directory, await npmEnvironment(world));
}

/** Returns one tarball for each package. Only pnpm applies `publishConfig`. */
export async function packAll(directory: string): Promise<string[]> {
  mkdirSync(directory, { recursive: true });
  await run("npm", ["run", "-s", "pnpm", "--", "-r", "pack", "--pack-destination", directory], REPOSITORY);
  return readdirSync(directory).map((name) => join(directory, name));
}

/** Has pi install the working tree by a git URL, from a daemon on the loopback address. */
export async function installFromGit(world: ScratchWorld): Promise<void> {
  const served = world.path("~/../served");
  const repository = join(served, "owner/pi-permissions");
  const files = await run(
    "git",
    ["ls-files", "-z", "--cached", "--others", "--exclude-standard"],
    REPOSITORY,
  );
  for (const file of files.split("\0").filter((name) => name !== "" && existsSync(join(REPOSITORY, name)))) {
    mkdirSync(dirname(join(repository, file)), { recursive: true });
    cpSync(join(REPOSITORY, file), join(repository, file));
  }
  for (const args of ["init -q", "add -A", "commit -qm Snapshot"])
    await run("git", args.split(" "), repository, world.env);

  // One daemon for each connection, so that the port is ours before anybody is told of it.
  const server = createServer({ pauseOnConnect: true }, (socket) => {
    const args = ["daemon", "--inetd", "--export-all", "--log-destination=none", `--base-path=${served}`];
    spawn("git", args, { env: world.env, stdio: [socket, socket, "ignore"] }).on("close", () =>
      socket.destroy(),
    );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    const url = `git:git://127.0.0.1:${(server.address() as AddressInfo).port}/owner/pi-permissions`;
    await run(process.execPath, [PI, "install", url], world.project, await npmEnvironment(world));
  } finally {
    server.close();
  }
}
