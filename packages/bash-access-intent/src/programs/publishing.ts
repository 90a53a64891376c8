/** The commands that send the user's work to other people: a push, a pull request, a release. */
import type { Word } from "../analysis.ts";
import { display } from "../partial.ts";
import { parseCommand } from "./arguments.ts";
import { plainName } from "./index.ts";

export interface Publishing {
  /** The word that names the action, such as `push`. There is none if only an option or a request's body does. */
  readonly word?: string | undefined;
  /** Whether it only prints its usage, or what it would do. */
  readonly isDryRun: boolean;
}

/** What a script does is not known, so its name has to speak for it, as in `publish` and `docs:release`. */
const SCRIPT = / ((?!-)(?:[\w:-]*[:_-])?(?:publish|release|push)(?:[:_-][\w:-]*)?)(?= |$)/;

/**
 * Each pattern is tried on the words after the program, without the options that its row lists, and then on the
 * names of those options. Its group is the word. What has a `publishes` hazard is destructive, and needs no entry.
 */
const ACTIONS: readonly (readonly [programs: string, pattern: RegExp])[] = [
  ["git hub", /^(?: -\S+)*(?: (?:subtree|lfs)\b.*?)? (push|send-pack|send-email|pull-request)(?= |$)/],
  ["hg jj sl helm oras", / (push)(?= |$)/],
  ["cargo gem", /^(?: -\S+)* (release)(?= |$)/],
  ["np", /^/],
  ["mvn mvnw gradle gradlew", / ((?:\S*:)?(?:jib|jib:build|dockerPush\w*))(?= |$)/],
  ["gt", / (submit|ss)(?= |$)/],
  ["gh glab", /^(?: -\S+)*(?: \S+)?? (?:pr|mr) (create|new)(?= |$)/],
  ["gh", /^ repo create .*--push\b/],
  ["gh", /^ api .*(?:createPullRequest|\/pulls .*(?:--(?:raw-)?field|--input)\b)/],
  ["docker podman nerdctl", /^(?: image| compose| manifest)? (push)(?= |$)|^ (?:buildx|build) .*--push\b/],
  ["make just task rake turbo nx gradle gradlew", SCRIPT],
  // Maven has no goal named `release`, so it is the value of an option. With no phase, a profile may choose the goal.
  ["mvn mvnw", new RegExp(`(?! release(?: |$))${SCRIPT.source}`)],
  ["mvn mvnw", /^(?!.* (?:clean|validate|compile|test|package|verify|install)(?: |$)).* (release)(?= |$)/],
  [
    "npm pnpm yarn bun deno mise pdm composer",
    new RegExp(`^(?: -\\S+)*(?: run| run-script| task)?${SCRIPT.source}`),
  ],
];

const PROGRAMS = new Set(ACTIONS.flatMap(([programs]) => programs.split(" ")));

/** Whether the words of a command push, open a pull request or publish. It reads no file. */
export function publishingOf(words: readonly Word[]): Publishing | undefined {
  const program = plainName(display(words[0] ?? ""));
  if (!PROGRAMS.has(program)) return undefined;
  const patterns = ACTIONS.filter(([programs]) => programs.split(" ").includes(program));
  const { rest, options } = parseCommand(words);
  const queries = options.flatMap(({ values }) => values).filter((value) => /^query=/.test(display(value)));
  // A space inside a word is replaced, so that no part of a message passes for a subcommand.
  const text = [...rest.slice(1), ...options.flatMap(({ names }) => names), ...queries]
    .map((word) => ` ${display(word).replace(/\s/g, "\u00b7")}`)
    .join("");
  const found = patterns.map(([, pattern]) => pattern.exec(text)).find((match) => match !== null);
  if (!found) return undefined;
  const isDryRun = / (?:--dry-?run|--help)(?= |$)/.test(text) && !text.includes(" --no-d");
  return { word: found[1], isDryRun };
}
