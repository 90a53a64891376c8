import { DEFAULT_SETTINGS } from "@pi-permissions/policy-core";
import { requireHuman } from "../../cli/io.ts";
import { type Line, quiet, type Report, section } from "../../cli/report.ts";
import type { SessionIo } from "./io.ts";

/** The settings that can be switched from inside pi. */
const MEANINGS = {
  yoloMode: "allow what would ask; denies hold",
  permissionReviewLog: "log every decision",
  debugLog: "write the debug log",
  doublePressToConfirm: "a dialog's hotkeys need two presses",
};

type Toggle = keyof typeof MEANINGS;
type ToggleValues = Partial<Record<Toggle, boolean | undefined>>;

export const TOGGLES = Object.keys(MEANINGS) as readonly Toggle[];

function labels(io: SessionIo): string[] {
  const { settings } = io.session.gate.config.current();
  return TOGGLES.map((key) => `${key.padEnd(22)}${settings[key] ? "on " : "off"}  ${MEANINGS[key]}`);
}

function report(io: SessionIo, notes: readonly Line[] = []): Report {
  const { settings } = io.session.gate.config.current();
  return {
    json: Object.fromEntries(TOGGLES.map((key) => [key, settings[key]])),
    lines: [...labels(io).map((label) => [label]), ...section(notes)],
  };
}

/** Saves the toggles in the global config. `undefined` restores the default. */
export async function setToggles(io: SessionIo, values: ToggleValues): Promise<Report> {
  requireHuman(io);
  await io.session.gate.config.saveSettings(values);
  return report(
    io,
    overridden(io, values).map((note) => [note]),
  );
}

function overridden(io: SessionIo, values: ToggleValues): string[] {
  const { settings } = io.session.gate.config.current();
  return TOGGLES.filter(
    (key) => key in values && (values[key] ?? DEFAULT_SETTINGS[key]) !== settings[key],
  ).map((key) => `Saved in the global config, but another file overrides ${key} in this project.`);
}

export async function openToggles(io: SessionIo, changed: () => void): Promise<Report> {
  while (io.choose) {
    // "Done" is first, so that a second Enter after the command switches nothing.
    const index = await io.choose("Permission settings, saved in the global config", ["Done", ...labels(io)]);
    const key = TOGGLES[(index ?? 0) - 1];
    if (key === undefined) break;
    const values = { [key]: !io.session.gate.config.current().settings[key] };
    await setToggles(io, values);
    for (const note of overridden(io, values)) io.printError(note);
    changed();
  }
  return report(io, [
    [quiet(`${io.name} set <name> on|off changes one. ${io.name} help lists the commands.`)],
  ]);
}
