/** Says what a call would destroy for good. */
import { isAbsolute } from "node:path";
import { checksOfCommands } from "./commands.ts";
import { checksOfFileTool } from "./file-tools.ts";
import type { Loss, LossCall, LossOptions, LossReport } from "./loss.ts";
import { type Check, createScan, type Found, type Scan } from "./scan.ts";
import { checksOfSettings } from "./settings.ts";
import { checksOfUses } from "./uses.ts";

/**
 * Asks git and walks directories, but only where the call could lose something. What cannot be checked is an
 * `unchecked` loss. It rejects only if the signal aborts.
 */
export async function findLosses(call: LossCall, options: LossOptions = {}): Promise<LossReport> {
  const scan = createScan(call, options);
  const losses: Loss[] = [];
  for (const check of checksOf(call, scan)) {
    const found =
      "run" in check ? await check.run().catch((error) => failure(error, check.ifItFails)) : check;
    options.signal?.throwIfAborted();
    if (found) losses.push(located(found, check));
  }
  return reportOf(losses, scan);
}

/** For a caller that cannot wait. Whatever needs git or a walk is an `unchecked` loss. */
export function findLossesSync(call: LossCall, options: LossOptions = {}): LossReport {
  const scan = createScan(call, options);
  const why = "what it would destroy was not looked at";
  const losses = checksOf(call, scan).map((check) =>
    located("run" in check ? { basis: check.ifItFails ?? "unchecked", why } : check, check),
  );
  return reportOf(losses, scan);
}

function checksOf(call: LossCall, scan: Scan): Check[] {
  const attempt = (plan: () => Check[]): Check[] => {
    try {
      return plan();
    } catch (error) {
      return [failure(error)];
    }
  };
  if (!["command", "write", "edit"].includes(call.kind))
    return [failure(`"${call.kind}" is no kind of call`)];
  if (!isAbsolute(call.cwd) || (call.kind !== "command" && !isAbsolute(call.path)))
    return [failure('"cwd" and "path" must be absolute')];
  if (call.kind !== "command") return attempt(() => checksOfFileTool(call, scan));
  const { analysis } = call;
  const unread = analysis.unresolved
    .filter(({ kind }) => kind !== "code")
    .map(
      ({ span, why }): Check => ({ span, basis: "possible", why: `part of it could not be read: ${why}` }),
    );
  const plans = [checksOfCommands, checksOfUses, checksOfSettings];
  return [...unread, ...plans.flatMap((plan) => attempt(() => plan(analysis, scan)))];
}

function failure(error: unknown, basis: Found["basis"] = "unchecked"): Found {
  const cause = error instanceof Error ? error.message : String(error);
  return { basis, why: `what it would destroy could not be checked: ${cause}` };
}

function located({ basis, why }: Found, { command, span }: Check): Loss {
  return { basis, why, command, span };
}

function reportOf(losses: readonly Loss[], { includePossible, checked, covered }: Scan): LossReport {
  return {
    losses: losses.filter(({ basis }) => includePossible || basis !== "possible"),
    checked: [...new Set(checked)],
    reliesOnCheckpoint: [...covered],
  };
}
