/** Turns a package's manifest into the one for its tarball. pnpm calls this when it packs or publishes. */
import { spawnSync } from "node:child_process";

export const hooks = { beforePacking };

function beforePacking(manifest, directory) {
  const origin = spawnSync("git", ["remote", "get-url", "origin"], { cwd: directory, encoding: "utf8" });
  const url = publishableUrl(origin.stdout?.trim() ?? "");
  return {
    ...manifest,
    ...(url && { repository: { ...manifest.repository, url } }),
    // A tarball has no sources. scripts/build.ts writes this entry.
    ...(manifest.pi && { pi: { ...manifest.pi, extensions: ["./index.ts"] } }),
  };
}

/** A git remote in the form that npm expects, without credentials. A path on this machine gives undefined. */
function publishableUrl(remote) {
  const withScheme = remote.replace(/^([\w.-]+@[\w.-]+):\/?/, "ssh://$1/");
  if (!/^(?:https?|ssh|git):\/\//.test(withScheme) || !URL.canParse(withScheme)) return undefined;
  const { protocol, username, host, pathname } = new URL(withScheme);
  const user = protocol === "ssh:" && username === "git" ? "git@" : "";
  return `${protocol === "git:" ? "" : "git+"}${protocol}//${user}${host}${pathname}`;
}
