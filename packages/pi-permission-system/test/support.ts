import { existsSync } from "node:fs";
import { join } from "node:path";
import { piHost } from "@pi-permissions/gate";
import { logFiles } from "../src/common/names.ts";

export const logFilesIn = ({ project, home, env }) => logFiles({ host: piHost({ cwd: project, home, env }) });

export const OPEN = { "*": "allow", bash: { "*": "allow" } };

export const fixture = (name) => join(import.meta.dirname, "fixtures", name);

/** What the model got back, with the scratch home as `~` and without the gate's name. */
export const texts = (world, results) =>
  results.map(({ text }) => text.replaceAll(world.home, "~").replace("[pi-permission-system] ", ""));

/** The final entries of the review log. */
export const finals = (world) =>
  world.log().filter(({ event, decidedBy }) => event.startsWith("permission_request.") && decidedBy);

export const existing = (world, ...names) => names.filter((name) => existsSync(world.path(name)));

export const NO_UI = "and is unavailable: this session has no UI to ask through.";
