import { type ConfigScope, type PendingChange, PRESET_SUMMARIES, presetChoices } from "@pi-permissions/gate";
import type { PresetName } from "@pi-permissions/policy-core";
import { tilde } from "../../common/wording.ts";
import { type CommandIo, requireHuman } from "../io.ts";
import { propose } from "../propose.ts";
import { EXIT, type Line, quiet, type Report, section, strong, UsageError } from "../report.ts";
import { probeSandbox } from "../view.ts";

export async function init(
  io: CommandIo,
  given: PresetName | undefined,
  scope: ConfigScope,
): Promise<Report> {
  requireHuman(io);
  const preset = given ?? (await choosePreset(io));
  if (!preset) return { code: EXIT.failed, json: { file: null }, lines: [["No preset was chosen."]] };
  const gate = await io.gate();
  const { file } = await gate.config.init(preset, scope);
  return {
    json: { preset, scope, file },
    lines: [
      [`Wrote ${tilde(file, gate.home)}`],
      [quiet(`${preset}: ${PRESET_SUMMARIES[preset]}`)],
      ...(scope === "project" ? [[quiet("pi reads it only while it trusts this project.")]] : []),
    ],
  };
}

async function choosePreset(io: CommandIo): Promise<PresetName | undefined> {
  if (!io.choose) throw new UsageError(`Name a preset: ${Object.keys(PRESET_SUMMARIES).join(", ")}.`);
  const choices = presetChoices((await probeSandbox(await io.gate(), io)).kind === "ready");
  const labels = choices.map(({ label }) => label);
  return choices[(await io.choose("Choose a preset for what the agent may do", labels)) ?? -1]?.preset;
}

export async function upgrade(io: CommandIo, scope: ConfigScope, yes: boolean): Promise<Report> {
  requireHuman(io);
  const { config, home } = await io.gate();
  const { apply, ...plan } = await config.planUpgrade(scope);
  const [file, json] = [tilde(plan.file, home), (written: boolean) => ({ written, ...plan })];
  const listed = (groups: typeof plan.additions): Line[] =>
    groups.flatMap(({ why, lines }) => [[`  ${why}`], ...lines.map((line) => [quiet(`    ${line}`)])]);
  const details = [
    [plan.preset ? `${file} came from the ${plan.preset} preset.` : `${file} did not come from a preset.`],
    ...section(listed(plan.additions), "To add"),
    ...section(listed(plan.leftOut), "Left out"),
  ];
  if (plan.additions.length === 0)
    return { json: json(false), lines: [...details, [], ["There is nothing to add."]] };
  return propose(io, yes, {
    question: "Add these to the config?",
    details,
    refusal: "Nothing was written.",
    hint: " To upgrade, add --yes.",
    apply: () => apply().then(() => `Upgraded ${file}`),
    json,
  });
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
  return propose(io, yes, {
    question: "Accept these changes to the permissions?",
    details,
    refusal: `The changes are not accepted, so they can only tighten the policy. To accept them: ${io.name} accept`,
    hint: " --yes",
    async apply() {
      gate.config.accept(pending);
      return "Accepted.";
    },
    json,
  });
}
