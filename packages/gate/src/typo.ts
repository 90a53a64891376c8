import { decide, pathName } from "@pi-permissions/policy-core";
import { type Assessment, blockingFindings } from "./assessment.ts";

const MOST_COMPARED_NAMES = 32;

/**
 * The file in the project that an outside path was probably meant to be, because both end in the same names. If the
 * outside path exists, they must share more than the last name.
 */
export function likelyTypo({ verdict, paths, config: { policy } }: Assessment): string | undefined {
  const outside = blockingFindings(verdict)
    .map(({ access }) => access)
    .find((access) => access.kind === "path" && access.path.outside);
  if (outside?.kind !== "path") return undefined;
  const entryAt = (spelling: string): string | undefined => {
    const found = paths.resolve(spelling);
    return found.kind === "resolved" ? found.entry : undefined;
  };
  const names = outside.path.real.split(paths.flavour.path.sep).slice(1).slice(-MOST_COMPARED_NAMES);
  const fewest = entryAt(outside.path.real) === "missing" ? 1 : 2;
  for (let count = names.length; count >= fewest; count--) {
    const tail = names.slice(-count).join("/");
    if (entryAt(tail) !== "file") continue;
    const path = pathName(paths, tail, { from: paths.cwd });
    if (!path.outside && decide(policy, [{ kind: "path", direction: "read", path }]).action !== "deny")
      return tail;
  }
  return undefined;
}
