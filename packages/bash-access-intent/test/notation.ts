/** Analyses commands in a scratch project, and writes the result short enough for one line of a table. */
import { createPaths } from "@pi-permissions/path-canon";
import { afterAll } from "vitest";
import { createWorld } from "../../../testkit/world.ts";
import { type AnalyseOptions, type Analysis, loadAnalyser, type PathUse, type Word } from "../src/index.ts";

const FILES = [".env", "README.md", "conf/prod.env", "src/a.ts", "src/b.ts", "src/deep/c.ts", ".git/HEAD"];

export const scratch = createWorld({
  files: Object.fromEntries([...FILES, "~/notes/todo.txt", "~/notes/inner/x"].map((name) => [name, ""])),
  links: { link: "~/notes", inner: "~/notes/inner", alias: ".env", loop: "loop" },
});
afterAll(scratch.remove);

const analyser = await loadAnalyser();

export function analyse(command: string, more: Partial<AnalyseOptions> = {}): Analysis {
  const { home, project } = scratch;
  const env = { HOME: home, USER: "dev", TMPDIR: `${home}/tmp`, NOTES: `${home}/notes`, TOKEN: "hunter2" };
  return analyser(command, { paths: createPaths({ cwd: project, home }), env, ...more });
}

const short = (text: string) => text.replaceAll(scratch.project, ".").replaceAll(scratch.home, "~");

/** A gap is `‹kind›`, with a star if it splits. */
function display(word: Word): string {
  return typeof word === "string"
    ? word
    : `${word.prefix}‹${word.gap}${word.splits ? "*" : ""}›${word.suffix}`;
}

/** Each command, with a bar between its words. */
export function commands(line: string): string[] {
  return analyse(line).commands.map(({ words }) => short(words.map(display).join("|")));
}

/** The arguments that `show` is given, in each of its expansions. */
export function shown(line: string): string[] {
  return commands(line).flatMap((command) =>
    /^show(\||$)/.test(command) ? command.slice("show|".length) : [],
  );
}

export function target({ target }: PathUse): string {
  if (target.kind === "known") return short(target.real);
  return short(`${target.root ?? "?"}/${target.prefix}${target.listed ? "‹listed›" : "…"}${target.suffix}`);
}

/** Each distinct use of a path. */
export function uses(line: string): string[] {
  return [...new Set(analyse(line).paths.map((path) => `${path.use} ${target(path)}`))];
}

/** The distinct paths that are read, sorted. */
export function reads(line: string): string[] {
  return uses(line)
    .flatMap((use) => (use.startsWith("read ") ? use.slice("read ".length) : []))
    .sort();
}

export function unresolved(line: string): string[] {
  return analyse(line).unresolved.map(({ kind, source }) => `${kind} ${source}`);
}
