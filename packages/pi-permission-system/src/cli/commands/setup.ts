import type { PresetName } from "@pi-permissions/policy-core";
import { tilde } from "../../ask/view/passage.ts";
import type { Pending } from "../../config/index.ts";
import { type Desk, requireHuman } from "../desk.ts";
import { describePreset, PRESET_NAMES } from "../presets.ts";
import { EXIT, type Line, quiet, type Report, section, strong, UsageError } from "../report.ts";

export async function init(desk: Desk, given: PresetName | undefined, project: boolean): Promise<Report> {
  requireHuman(desk);
  if (given === undefined && !desk.choose) throw new UsageError(`Name a preset: ${PRESET_NAMES.join(", ")}.`);
  const chosen = given ? undefined : await desk.choose?.("Choose a preset", PRESET_NAMES.map(describePreset));
  const preset = given ?? PRESET_NAMES[chosen ?? -1];
  if (!preset) return { code: EXIT.failed, json: { file: null }, lines: [["No preset was chosen."]] };
  const scope = project ? "project" : "global";
  const { file } = await desk.store().init(preset, scope);
  return {
    json: { preset, scope, file },
    lines: [
      [`Wrote ${tilde(file, desk.place.home)}`],
      [quiet(describePreset(preset))],
      ...(project ? [[quiet("pi reads it only while it trusts this project.")]] : []),
    ],
  };
}

const WHY: Readonly<Record<Pending["why"], string>> = {
  uncovered: "was not covered by pi's trust question",
  appeared: "appeared during a session",
  changed: "changed during a session",
  removed: "was removed during a session",
};

export async function accept(desk: Desk, yes: boolean): Promise<Report> {
  const store = desk.store();
  const pending = store.pending();
  const json = (accepted: boolean): object => ({
    accepted,
    files: pending.map(({ file, why, changes }) => ({ file, why, changes })),
  });
  if (pending.length === 0) return { json: json(false), lines: [["No project file waits to be accepted."]] };
  requireHuman(desk);
  const details = pending.flatMap(({ file, why, changes }): Line[] => [
    [strong(tilde(file, desk.place.home)), ` ${WHY[why]}:`],
    ...changes.map((change) => [`  ${change}`]),
  ]);
  const asks = !yes && desk.confirm !== undefined;
  if (yes || (await desk.confirm?.("Accept these changes to the project's permissions?", details))) {
    store.accept(pending);
    return { json: json(true), lines: [...details, [], ["Accepted."]] };
  }
  const advice = `Not accepted, so it only tightens. To accept it: ${desk.name} accept${asks ? "" : " --yes"}`;
  return {
    code: EXIT.failed,
    json: json(false),
    lines: asks ? [[advice]] : [...details, ...section([[advice]])],
  };
}
