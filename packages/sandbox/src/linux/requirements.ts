/** What the Linux sandbox needs from the machine, and what to tell a user whose machine lacks it. */
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { promisify } from "node:util";
import type { BackendOptions } from "../backend.ts";
import { attempt } from "../disk.ts";
import { excerptOf, type Unavailable, unavailable } from "../status.ts";
import { findProgram } from "./find-program.ts";

export interface Programs {
  readonly kind: "ready";
  readonly bwrap: string;
  readonly nsenter: string;
}

/** Reads a file that describes the machine. It gives nothing for a missing one. */
export type ReadSetting = (path: string) => string | undefined;

function readSetting(path: string): string | undefined {
  return attempt(() => readFileSync(path, "utf8").trim());
}

const INSTALLERS: readonly [distributions: RegExp, command: string][] = [
  [/debian|ubuntu/, "apt-get install"],
  [/fedora|rhel|centos/, "dnf install"],
  [/arch/, "pacman -S"],
  [/suse/, "zypper install"],
  [/alpine/, "apk add"],
];

export function howToInstall(name: string, read: ReadSetting = readSetting): string {
  const ids =
    read("/etc/os-release")
      ?.match(/^ID(?:_LIKE)?=.*/gm)
      ?.join(" ") ?? "";
  const command = INSTALLERS.find(([distributions]) => distributions.test(ids))?.[1];
  return command ? `Run \`sudo ${command} ${name}\`.` : `Install the package ${name}.`;
}

export function findPrograms({ env, untrusted }: Omit<BackendOptions, "directory">): Programs | Unavailable {
  const searchPath = env.PATH ?? "";
  const missing = (label: string, name: string, packageName: string): Unavailable => {
    const cause = findProgram(name, searchPath, [])
      ? `${label} is on PATH only in a place that commands may write, so it cannot be trusted.`
      : `${label} is not installed, or is not on PATH.`;
    return unavailable(cause, howToInstall(packageName));
  };
  const bwrap = findProgram("bwrap", searchPath, untrusted);
  if (!bwrap) return missing("bubblewrap (bwrap)", "bwrap", "bubblewrap");
  const nsenter = findProgram("nsenter", searchPath, untrusted);
  if (!nsenter) return missing("nsenter", "nsenter", "util-linux");
  return { kind: "ready", bwrap, nsenter };
}

/** Kernel settings that forbid namespaces: the name, the value that forbids them, and one that allows them. */
const SYSCTLS = [
  ["kernel.unprivileged_userns_clone", "0", "1"],
  ["user.max_user_namespaces", "0", "15000"],
] as const;

const REFUSED = /namespace|[ug]id map|not permitted|permission denied/i;

/** What to do when the kernel refuses bubblewrap. */
export function howToAllowNamespaces(bwrap: string, read: ReadSetting = readSetting): string {
  const sysctl = (name: string): string | undefined => read(`/proc/sys/${name.replace(".", "/")}`);
  const forbidding = SYSCTLS.find(([name, forbids]) => sysctl(name) === forbids);
  if (forbidding)
    return `Run \`sudo sysctl -w ${forbidding[0]}=${forbidding[2]}\`, and keep that in /etc/sysctl.d.`;
  if (["/.dockerenv", "/run/.containerenv"].some((marker) => read(marker) !== undefined))
    return "Start the container with `--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined`, which weakens its own isolation, or work outside it.";
  if (sysctl("kernel.apparmor_restrict_unprivileged_userns") === "1")
    return `AppArmor restricts user namespaces. Put \`abi <abi/4.0>, profile bwrap ${bwrap} flags=(unconfined) { userns, }\` in /etc/apparmor.d/bwrap, and run \`sudo apparmor_parser -r /etc/apparmor.d/bwrap\`.`;
  return "Allow unprivileged user namespaces. A container or another sandbox around this program may forbid them.";
}

async function versionOf(bwrap: string): Promise<[major: number, minor: number] | undefined> {
  const asked = promisify(execFile)(bwrap, ["--version"], { env: {}, timeout: 2000, killSignal: "SIGKILL" });
  const found = /^bubblewrap (\d+)\.(\d+)/.exec((await asked.catch(() => undefined))?.stdout ?? "");
  return found ? [Number(found[1]), Number(found[2])] : undefined;
}

/** Explains why a real command did not run. `output` is what the programs said. */
export async function diagnose({ bwrap }: Programs, output: string): Promise<Unavailable> {
  const [line = ""] = output.trim().split("\n");
  const said = line === "" ? "" : ` (${excerptOf(line)})`;
  const version = await versionOf(bwrap);
  if (version?.[0] === 0 && version[1] < 8) {
    const cause = `bubblewrap ${version.join(".")} is too old: the sandbox needs 0.8 or later.`;
    return unavailable(cause, "Install a newer bubblewrap, and put it first on PATH.");
  }
  if (REFUSED.test(output))
    return unavailable(
      `The kernel refused to let bubblewrap make a sandbox${said}.`,
      howToAllowNamespaces(bwrap),
    );
  const cause = `bubblewrap at ${bwrap} could not run a command${said}.`;
  return unavailable(cause, `Repair or reinstall it. ${howToInstall("bubblewrap")}`);
}
