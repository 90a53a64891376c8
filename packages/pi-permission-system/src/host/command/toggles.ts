import { DEFAULT_SETTINGS } from "@pi-permissions/policy-core";
import { type Desk, requireHuman } from "../../cli/desk.ts";
import { type Line, quiet, type Report, section } from "../../cli/report.ts";
import type { Toggle } from "../../config/index.ts";

const MEANINGS: Readonly<Record<Toggle, string>> = {
  yoloMode: "allow what would ask; denies hold",
  permissionReviewLog: "log every decision",
  debugLog: "write the debug log",
  doublePressToConfirm: "a dialog's hotkeys need two presses",
};

export const TOGGLES = Object.keys(MEANINGS) as readonly Toggle[];

function labels(desk: Desk): string[] {
  const { settings } = desk.store().current();
  return TOGGLES.map((key) => `${key.padEnd(22)}${settings[key] ? "on " : "off"}  ${MEANINGS[key]}`);
}

function report(desk: Desk, notes: readonly Line[] = []): Report {
  const { settings } = desk.store().current();
  return {
    json: Object.fromEntries(TOGGLES.map((key) => [key, settings[key]])),
    lines: [...labels(desk).map((label) => [label]), ...section(notes)],
  };
}

/** Saves them in the global config. `undefined` goes back to the default. */
export async function setToggles(
  desk: Desk,
  values: Partial<Record<Toggle, boolean | undefined>>,
): Promise<Report> {
  requireHuman(desk);
  await desk.store().saveSettings(values);
  return report(
    desk,
    overridden(desk, values).map((note) => [note]),
  );
}

function overridden(desk: Desk, values: Partial<Record<Toggle, boolean | undefined>>): string[] {
  const { settings } = desk.store().current();
  return TOGGLES.filter(
    (key) => key in values && (values[key] ?? DEFAULT_SETTINGS[key]) !== settings[key],
  ).map((key) => `Saved in the global config, but another file overrides ${key} in this project.`);
}

/** A menu where there is one, and otherwise their values. */
export async function openToggles(desk: Desk, changed: () => void): Promise<Report> {
  while (desk.choose) {
    // "Done" is first, so that a second Enter after the command switches nothing.
    const index = await desk.choose("Permission settings, saved in the global config", [
      "Done",
      ...labels(desk),
    ]);
    const key = TOGGLES[(index ?? 0) - 1];
    if (key === undefined) break;
    const values = { [key]: !desk.store().current().settings[key] };
    await setToggles(desk, values);
    for (const note of overridden(desk, values)) desk.complain(note);
    changed();
  }
  return report(desk, [
    [quiet(`${desk.name} set <name> on|off changes one. ${desk.name} help lists the commands.`)],
  ]);
}
