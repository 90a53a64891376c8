/**
 * A user's `.npmrc` is hidden because it may hold tokens. Without it, a package manager would fetch private names from
 * the public registry, or run the scripts that the user has switched off. So a command sees the settings that are
 * known not to be secret.
 */
import { dirname, join } from "node:path";
import type { CallContext } from "../access/context.ts";
import { textOf } from "../disk.ts";
import { projectCache } from "./caches.ts";
import type { Draft } from "./draft.ts";
import { type Substitute, withLines } from "./substitutes.ts";

const FILES = [".npmrc", ".config/pnpm/rc"];

/** A name and a value, without quotes and without a comment. */
const SETTING = /^([^\s=;#]+)\s*=\s*["']?(.*?)["']?(?:\s+[;#].*)?$/;

const PUBLIC_SETTINGS = [
  /^[a-z-]+=(?:true|false)$/,
  /^[a-z-]*(?:timeout|retries|release-age|sockets|concurrency)=\d+$/,
  /^(?:cafile|prefix|save-prefix)=[\w~^/.${}-]*$/,
];

const REGISTRY = /^(?:@[\w.-]+:)?registry$/;
/** It has no user and no query, and its path holds only short words in lower case, versions and ids. */
const PUBLIC_URL =
  /^https?:\/\/[a-z\d.-]+(?::\d+)?(?=\/|$)(?:[/_.-]+(?!auth|token|key)(?:[a-z]{1,11}\d?|\d{1,9})(?![a-z\d]))*\/?$/;
/** It stands for a URL that may hold a token, so that the install fails and does not turn to the public registry. */
const NO_REGISTRY = "https://hidden-in-npmrc.invalid/";

export function publicSettings(draft: Draft, context: CallContext): Substitute[] {
  const { paths } = context;
  const files = FILES.map((name) => paths.resolve(join(paths.home, name)).path);
  return files
    .filter((file) => draft.at(file) === "none" && draft.at(dirname(file)) !== "none")
    .flatMap((file) => {
      const lines = textOf(file)?.split(/[\r\n]/);
      return lines ? withLines(file, lines.flatMap(publicPartOf), projectCache(context, "index")) : [];
    });
}

function publicPartOf(line: string): string[] {
  const [, name = "", value = ""] = SETTING.exec(line.trim()) ?? [];
  if (REGISTRY.test(name)) return [`${name}=${PUBLIC_URL.test(value) ? value : NO_REGISTRY}`];
  const setting = `${name}=${value}`;
  return PUBLIC_SETTINGS.some((pattern) => pattern.test(setting)) ? [setting] : [];
}
