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

const PUBLIC_LINES = [
  // A switch or a number, such as `ignore-scripts=true`.
  /^(?!.*(?:auth|token|pass|otp|key))[a-z-]+\s*=\s*(?:true|false|\d+)$/,
  /^(?:cafile|prefix|save-prefix)\s*=/,
  // A URL is left out if it has a user or a query, or if a part of its path is long enough to be a token.
  /^(?:@[\w.-]+:)?registry\s*=\s*"?https?:\/\/[\w.:[\]-]+(?!.*\w{16})(?:\/[\w./-]*)?"?$/,
];

export function publicSettings(draft: Draft, context: CallContext): Substitute[] {
  const { paths } = context;
  const files = FILES.map((name) => paths.resolve(join(paths.home, name)).path);
  return files
    .filter((file) => draft.at(file) === "none" && draft.at(dirname(file)) !== "none")
    .flatMap((file) => {
      const lines = textOf(file)
        ?.split("\n")
        .map((line) => line.trim());
      const kept = lines?.filter((line) => PUBLIC_LINES.some((pattern) => pattern.test(line)));
      return kept ? withLines(file, kept, projectCache(context, "index")) : [];
    });
}
