import { suggestGrants } from "@pi-permissions/policy-core";
import { assess, assessSkill, FILE_TOOLS, type ToolCall } from "../../access/index.ts";
import { isYoloClearable } from "../../ask/provenance.ts";
import { stopsOf } from "../../ask/record.ts";
import { ruleText } from "../../ask/view/rules.ts";
import type { Config } from "../../config/index.ts";
import type { View } from "../desk.ts";
import { distinct, findingJson, findingLines } from "../findings.ts";
import {
  badge,
  cut,
  EXIT,
  type Line,
  problemLine,
  quiet,
  type Report,
  section,
  strong,
  UsageError,
} from "../report.ts";

export interface ExplainOptions {
  readonly tool?: string | undefined;
  readonly input?: string | undefined;
  readonly exitCode?: boolean | undefined;
}

export async function explain(
  view: View,
  words: readonly string[],
  options: ExplainOptions,
): Promise<Report> {
  const { config, place } = view;
  const { call, label } = callOf(words, options, config);
  const scene = await view.scene();
  const { verdict, moment } =
    call.toolName === "skill" ? assessSkill(String(call.input.name), scene) : assess(call, scene);
  const findings = distinct(verdict.findings);
  const yolo =
    verdict.action === "ask" && config.settings.yoloMode && stopsOf(verdict).every(isYoloClearable);
  const action = yolo ? "allow" : verdict.action;
  const grants = action === "ask" ? suggestGrants(findings, moment.paths) : [];
  const problems = [...config.problems, ...view.caveats];
  const remarks: Line[] = [];
  if (yolo) remarks.push(["yoloMode is on, so it runs without asking."]);
  if (grants.length > 0)
    remarks.push([quiet("A grant would cover: "), grants.map((grant) => ruleText(grant)).join(", ")]);
  if (config.unconfigured)
    remarks.push([quiet('There is no config yet, so everything asks. "init" writes one.')]);
  return {
    code: options.exitCode && action !== "allow" ? EXIT[action] : EXIT.ok,
    json: { verdict: action, yolo, call, findings: findings.map(findingJson), grants, problems },
    lines: [
      [badge(action), "  ", strong(cut(label, 200))],
      ...section(findingLines(findings, place.home)),
      ...section(remarks),
      ...section(problems.map((problem) => problemLine(problem, place.home))),
    ],
  };
}

/** The argument that a tool's second word stands for, where that is not `path`. */
const MAIN_ARGUMENTS = new Map([
  ["bash", "command"],
  ["powershell", "command"],
  ["skill", "name"],
  ["mcp", "tool"],
]);

const TOOLS: readonly string[] = [...FILE_TOOLS.keys(), ...MAIN_ARGUMENTS.keys()];

/** Whether `explain <word> <argument>` is about a tool, rather than a command of two words. */
export function namesTool(word: string, { settings, policy }: Config): boolean {
  const isNamed = word !== "*" && policy.rules.some((rule) => rule.surface === word);
  return (
    TOOLS.includes(word) || word.startsWith("mcp__") || Object.hasOwn(settings.shellTools, word) || isNamed
  );
}

function callOf(
  words: readonly string[],
  options: ExplainOptions,
  config: Config,
): { call: ToolCall; label: string } {
  const [first = "", ...rest] = words;
  const isTool =
    rest.length === 1 ? namesTool(first, config) : rest.length === 0 && first.startsWith("mcp__");
  const toolName = options.tool ?? (isTool ? first : "bash");
  const given = options.tool === undefined && isTool ? rest : words;
  const text = given.length > 1 ? given.map(quoted).join(" ") : given[0];
  if (text === undefined && options.tool === undefined && !isTool) {
    throw new UsageError("Give a command in quotes, or a tool and a path.");
  }
  const key = config.settings.shellTools[toolName]?.commandArgument ?? MAIN_ARGUMENTS.get(toolName) ?? "path";
  const input = { ...parseInput(options.input), ...(text !== undefined && { [key]: text }) };
  return {
    call: { toolName, input },
    label: toolName === "bash" ? (text ?? "") : `${toolName} ${text ?? ""}`,
  };
}

/** The shell that started us has already split these words, so they must not be split again. */
function quoted(word: string): string {
  return /^[\w./:@%+,=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function parseInput(text = "{}"): object {
  try {
    const input: unknown = JSON.parse(text);
    if (typeof input === "object" && input !== null && !Array.isArray(input)) return input;
  } catch {
    // Reported below, like any other input that is no object.
  }
  throw new UsageError(`--input must be a JSON object, such as '{"server": "github"}'.`);
}
