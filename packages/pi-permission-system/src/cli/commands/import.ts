import { NEEDS_TRUST, ruleText, tilde } from "../../common/wording.ts";
import { type CommandIo, requireHuman } from "../io.ts";
import { propose } from "../propose.ts";
import { badge, cut, type Line, located, quiet, type Report, section } from "../report.ts";

export async function importClaude(io: CommandIo, yes: boolean): Promise<Report> {
  requireHuman(io);
  const { config, home, host } = await io.gate();
  const { apply, ...plan } = await config.planClaudeImport();
  const notes = (isCarriedOver: boolean): Line[] =>
    plan.notes
      .filter((note) => note.isCarriedOver === isCarriedOver)
      .flatMap((note) => [
        [`  ${cut(note.entry)}`, quiet(`  · ${located(note, home)}`)],
        [`    ${note.why}`],
      ]);
  const details = [
    [`Read ${plan.sources.map((file) => tilde(file, home)).join(", ") || "no file"}`],
    ...plan.edits.flatMap(({ file, preset, rules }) => {
      const added = rules.map((rule): Line => ["  ", badge(rule.action), `  ${ruleText(rule, Infinity)}`]);
      const base = preset ? [[`  The ${preset} preset, because you have no config yet`]] : [];
      return section([...base, ...added], `Add to ${tilde(file, home)}`);
    }),
    ...section(notes(true), "Carried over with a difference"),
    ...section(notes(false), "Not carried over"),
  ];
  const json = (written: boolean): object => ({ written, ...plan });
  if (plan.edits.length === 0)
    return { json: json(false), lines: [...details, [], ["There is nothing new to import."]] };
  const inProject = plan.edits.some(({ file }) => file !== host.layout.global.configFile);
  return propose(io, yes, {
    question: "Import these rules?",
    details,
    refusal: "Nothing was written.",
    hint: ` To import: ${io.name} import claude --yes`,
    apply: () =>
      apply().then(() => (inProject && !host.trustsProject() ? `Imported. ${NEEDS_TRUST}` : "Imported.")),
    json,
  });
}
