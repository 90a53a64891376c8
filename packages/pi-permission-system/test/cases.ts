import { readFileSync } from "node:fs";

const FILES = [".env", ".gitignore", "deploy/live.env", "lib/main.js", "notes.md", "~/shelf/list.txt"];

/** The scratch world that the cases assume. */
export const CASES_WORLD = {
  files: Object.fromEntries(FILES.map((name) => [name, "text\n"])),
  links: { away: "~/shelf", shortcut: ".env" },
  config: {},
};

/** Each case is a policy, a call and its verdict. The verdicts are model-labelled. */
export function readCases() {
  const text = readFileSync(new URL("cases.jsonl", import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
