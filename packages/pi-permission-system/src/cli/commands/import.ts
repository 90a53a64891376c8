import { NEEDS_TRUST, ruleText, tilde } from "../../common/wording.ts";
import { type CommandIo, requireHuman } from "../io.ts";
import { badge, cut, EXIT, type Line, located, quiet, type Report, section } from "../report.ts";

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
  const isDone = plan.edits.length === 0;
  const asks = !isDone && !yes && io.confirm !== undefined;
  const written = asks ? (await io.confirm?.("Import these rules?", details)) === true : yes && !isDone;
  if (written) await apply();
  const isUnread =
    plan.edits.some(({ file }) => file !== host.layout.global.configFile) && !host.trustsProject();
  const imported = isUnread ? `Imported. ${NEEDS_TRUST}` : "Imported.";
  const refused = `Nothing was written.${asks ? "" : ` To import: ${io.name} import claude --yes`}`;
  const outcome = isDone ? "There is nothing new to import." : written ? imported : refused;
  const lines = asks ? [[outcome]] : [...details, [], [outcome]];
  return { code: written || isDone ? EXIT.ok : EXIT.failed, json: { written, ...plan }, lines };
}
