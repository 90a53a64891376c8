import type { PendingChange } from "@pi-permissions/gate";
import type { PresetName } from "@pi-permissions/policy-core";
import { tilde } from "../../common/wording.ts";
import { type CommandIo, requireHuman } from "../io.ts";
import { describePreset, PRESET_NAMES } from "../presets.ts";
import { EXIT, type Line, quiet, type Report, section, strong, UsageError } from "../report.ts";

export async function init(io: CommandIo, given: PresetName | undefined, project: boolean): Promise<Report> {
  requireHuman(io);
  if (given === undefined && !io.choose) throw new UsageError(`Name a preset: ${PRESET_NAMES.join(", ")}.`);
  const chosen = given ? undefined : await io.choose?.("Choose a preset", PRESET_NAMES.map(describePreset));
  const preset = given ?? PRESET_NAMES[chosen ?? -1];
  if (!preset) return { code: EXIT.failed, json: { file: null }, lines: [["No preset was chosen."]] };
  const scope = project ? "project" : "global";
  const gate = await io.gate();
  const { file } = await gate.config.init(preset, scope);
  return {
    json: { preset, scope, file },
    lines: [
      [`Wrote ${tilde(file, gate.home)}`],
      [quiet(describePreset(preset))],
      ...(project ? [[quiet("pi reads it only while it trusts this project.")]] : []),
    ],
  };
}

const WHY: Readonly<Record<PendingChange["why"], string>> = {
  uncovered: "is in a directory that pi never asked you to trust",
  appeared: "appeared during a session",
  changed: "changed during a session",
  removed: "was removed during a session",
};

export async function accept(io: CommandIo, yes: boolean): Promise<Report> {
  const gate = await io.gate();
  const pending = gate.config.pending();
  const json = (accepted: boolean): object => ({
    accepted,
    files: pending.map(({ file, why, changes }) => ({ file, why, changes })),
  });
  if (pending.length === 0) return { json: json(false), lines: [["No project file has changes to accept."]] };
  requireHuman(io);
  const details = pending.flatMap(({ file, why, changes }): Line[] => [
    [strong(tilde(file, gate.home)), ` ${WHY[why]}:`],
    ...changes.map((change) => [`  ${change}`]),
  ]);
  const asks = !yes && io.confirm !== undefined;
  if (yes || (await io.confirm?.("Accept these changes to the permissions?", details))) {
    gate.config.accept(pending);
    return { json: json(true), lines: [...details, [], ["Accepted."]] };
  }
  const advice = `The changes are not accepted, so they can only tighten the policy. To accept them: ${io.name} accept${asks ? "" : " --yes"}`;
  return {
    code: EXIT.failed,
    json: json(false),
    lines: asks ? [[advice]] : [...details, ...section([[advice]])],
  };
}
