import { tmpdir } from "node:os";
import { join } from "node:path";
import { contains } from "@pi-permissions/path-canon";
import { PRESETS, type PresetName } from "@pi-permissions/policy-core";
import { canonical } from "../../disk.ts";
import type { Workspace } from "../../host/host.ts";

const CREDENTIALS = /^( +)"~\/\.pi\/agent\/(.+)": "deny",\n/gm;
const TEMP = /^( +)"\/tmp(.*)": "allow",\n/gm;

/** A preset names the usual locations of pi's directory and the temp directory. This adds the actual ones. */
export function presetFor(name: PresetName, { cwd, home, host }: Workspace): string {
  const agentDir = host.layout.global.directory;
  const alsoUnder = (text: string, rule: RegExp, directory: string, action: string): string =>
    text.replace(
      rule,
      (line, indent: string, rest: string) =>
        `${line}${indent}${JSON.stringify(join(directory, rest))}: "${action}",\n`,
    );
  const temp = canonical(tmpdir());
  const isUsual = /^(\/private)?\/(tmp|var\/folders)(\/|$)/.test(temp);
  const isTooWide = /[*?]/.test(temp) || [home, cwd].some((own) => contains(temp, canonical(own)));
  const text = isUsual || isTooWide ? PRESETS[name] : alsoUnder(PRESETS[name], TEMP, temp, "allow");
  return agentDir === join(home, ".pi/agent") ? text : alsoUnder(text, CREDENTIALS, agentDir, "deny");
}
