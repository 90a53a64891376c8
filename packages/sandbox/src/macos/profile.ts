/** Turns a plan into a Seatbelt profile, which sandbox-runtime writes. */
import { contains } from "@pi-permissions/path-canon";
import type { Program } from "../child/start.ts";
import { levelIn, type Plan } from "../plan.ts";
import type { RuntimeMethods } from "../programs/runtime.ts";

/** The profile in the command line that sandbox-runtime gives for the command `:`, in the shell's single quotes. */
const QUOTED_PROFILE = / \/usr\/bin\/sandbox-exec -p '(.*)' \/bin\/sh -c :$/s;

/**
 * In a plan the longest path decides, but in these rules a denied write always wins. So a path is only denied
 * where it would otherwise be writable, and only a writable path beneath such a one gets less than the plan gives.
 */
function fileRules(original: Plan) {
  // Seatbelt cannot show one file in another's place.
  const hidden = [...(original.hidden ?? []), ...(original.substitutes ?? []).map(({ path }) => path)];
  const plan = { ...original, hidden };
  const writable = (plan.writable ?? []).filter((path) => levelIn(plan, path) === "write");
  const readOnly = (plan.readOnly ?? []).filter((path) => levelIn(plan, path) === "read");
  const beneath = (places: readonly string[]) => (path: string) =>
    places.some((place) => contains(place, path));
  // Only the literal lists keep `*` and `[` in a file's name from being read as a pattern.
  return {
    readConfig: {
      denyOnly: [],
      literalDenyOnly: hidden,
      literalAllowWithinDeny: [...writable, ...readOnly].filter(beneath(hidden)),
    },
    writeConfig: {
      allowOnly: ["/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd", "/dev/tty", "/dev/dtracehelper"],
      literalAllowOnly: writable,
      denyWithinAllow: [],
      literalDenyWithinAllow: [...readOnly, ...hidden].filter(beneath(writable)),
    },
  };
}

/** `temp` is the session's own temp directory, and the only place where Unix sockets work. */
export async function seatbeltProfile(
  runtime: Program<RuntimeMethods>,
  plan: Plan,
  temp: string,
): Promise<string> {
  const line = await runtime.call("wrapForMacos", {
    command: ":",
    binShell: "/bin/sh",
    ...fileRules({ ...plan, writable: [...(plan.writable ?? []), temp] }),
    needsNetworkRestriction: true,
    // Development servers need this. It also opens every port of the machine's loopback, the proxy's among them.
    allowLocalBinding: true,
    allowUnixSockets: [temp],
    // Programs that verify certificates through the system, as all in Go do, need its service trustd.
    enableWeakerNetworkIsolation: true,
  });
  const quoted = QUOTED_PROFILE.exec(line)?.[1];
  if (quoted === undefined) throw new Error("sandbox-runtime gave no Seatbelt profile");
  return quoted.replaceAll(`'"'"'`, "'");
}
