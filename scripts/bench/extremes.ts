/** Inputs at and past the limits. Each ends in a denied part, or says why it does not. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export interface Extreme {
  readonly name: string;
  readonly size: number;
  /** Whether its cost should grow in step with its size. The others would explode, and must be cut off. */
  readonly linear: boolean;
  readonly verdict: "allow" | "ask" | "deny";
  command(size: number): string;
  /** More `bash` rules. */
  rules?(size: number): Record<string, string>;
  prepare?(project: string, size: number): void;
}

const times = (count: number, text: (index: number) => string): string[] =>
  Array.from({ length: count }, (_, i) => text(i));

export function configFor({ rules }: Extreme, size: number): object {
  const bash = { "*": "allow", ...rules?.(size), "shred *": "deny" };
  return { permission: { "*": "allow", bash, path: { "*.env": "deny" }, external_directory: "ask" } };
}

export const EXTREMES: readonly Extreme[] = [
  {
    name: "heredoc, bytes",
    size: 1_000_000,
    linear: true,
    verdict: "deny",
    command: (size) => `cat <<END\n${"some text, $HOME a\n".repeat(size / 20)}$(shred x)\nEND`,
  },
  {
    name: "quoted argument, bytes",
    size: 1_000_000,
    linear: true,
    verdict: "allow",
    command: (size) => `echo '${"shred x; a".repeat(size / 10)}'`,
  },
  {
    name: "chained commands",
    size: 10_000,
    linear: true,
    verdict: "deny",
    command: (size) => `${times(size, (i) => `cat file${i}`).join(" && ")} && shred x`,
  },
  {
    name: "nested substitutions",
    size: 150,
    linear: true,
    verdict: "deny",
    command: (size) => `${"echo $(".repeat(size)}shred x${")".repeat(size)}`,
  },
  {
    name: "rules, against 100 commands",
    size: 5000,
    linear: true,
    verdict: "deny",
    rules: (size) =>
      Object.fromEntries(times(size, (i) => `tool${i} * --flag${i}`).map((pattern) => [pattern, "deny"])),
    command: (size) => `${times(99, (i) => `tool${i} a b`).join("; ")}; tool${size - 1} a --flag${size - 1}`,
  },
  {
    name: "bytes against nine stars",
    size: 1_000_000,
    linear: true,
    verdict: "allow",
    rules: () => ({ "*a*a*a*a*a*a*a*ab*": "deny" }),
    command: (size) => `echo ${"a".repeat(size)}`,
  },
  {
    name: "files under a glob",
    size: 100_000,
    linear: true,
    // Past the budget the rest is unresolved, and one of them might be a denied file.
    verdict: "ask",
    prepare(project, size) {
      mkdirSync(join(project, "many"));
      for (const name of times(size, String)) writeFileSync(join(project, "many", name), "");
    },
    command: () => "cat many/*",
  },
  {
    name: "rows of a Markdown table",
    size: 5000,
    linear: true,
    verdict: "deny",
    command: (size) => `shred x\n${"| a | b |\n".repeat(size)}`,
  },
  {
    name: "pipes with no command",
    size: 1_000_000,
    linear: true,
    // Text that is not valid Bash needs a human.
    verdict: "ask",
    command: (size) => `echo ${"|".repeat(size)}`,
  },
  {
    name: "stages in an unclosed group, inside `bash -c`",
    size: 10_000,
    linear: true,
    verdict: "deny",
    command: (size) => `bash -c 'shred x; { ${"(a) | ".repeat(size)}'`,
  },
  {
    name: "compound commands in a pipeline",
    size: 10_000,
    linear: true,
    verdict: "deny",
    command: (size) => `${"{ cat; } | ".repeat(size)}shred x`,
  },
  {
    name: "brace pairs",
    size: 40,
    linear: false,
    verdict: "deny",
    command: (size) => `echo ${"{a,b}".repeat(size)}; shred x`,
  },
  {
    name: "doublings of a variable",
    size: 60,
    linear: false,
    verdict: "deny",
    command: (size) => `v=ab; ${"v=$v$v; ".repeat(size)}echo "$v"; shred x`,
  },
  {
    name: "calls in a recursive function",
    size: 2,
    linear: false,
    verdict: "deny",
    command: (size) => `f() { ${'f "$1x"; '.repeat(size)}shred x; }; f a`,
  },
  {
    name: "`cd`s that may fail",
    size: 40,
    linear: false,
    verdict: "deny",
    command: (size) => `${times(size, (i) => `cd dir${i}; `).join("")}shred x`,
  },
];
