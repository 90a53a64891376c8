import { shellQuote } from "@pi-permissions/bash-access-intent";
import {
  type Gate,
  isClearedByYolo,
  type MergedConfig,
  type Tool,
  type ToolCall,
} from "@pi-permissions/gate";
import { suggestGrants } from "@pi-permissions/policy-core";
import { CONTAINMENTS, ruleText } from "../../common/wording.ts";
import { distinct, findingJson, findingLines } from "../findings.ts";
import {
  badge,
  cut,
  EXIT,
  type Line,
  NO_CONFIG,
  problemLine,
  quiet,
  type Report,
  section,
  strong,
  UsageError,
} from "../report.ts";
import type { PolicyView } from "../view.ts";

export interface ExplainOptions {
  readonly tool?: string | undefined;
  readonly input?: string | undefined;
  readonly exitCode?: boolean | undefined;
}

export async function explain(
  view: PolicyView,
  words: readonly string[],
  options: ExplainOptions,
): Promise<Report> {
  const { config, gate } = view;
  const { call, label } = surfaceCallOf(words, options) ?? callOf(words, options, gate, config);
  const { verdict, paths, containment, mode } = await gate.assess(
    { ...call, toolName: rowName(call.toolName) },
    view.assessOptions,
  );
  const findings = distinct(verdict.findings);
  const yolo = isClearedByYolo(verdict, config.settings, mode);
  const action = yolo ? "allow" : verdict.action;
  const grants = action === "ask" ? suggestGrants(findings, paths) : [];
  const problems = [...config.problems, ...view.caveats];
  const notes: Line[] = [];
  if (containment && action !== "deny") notes.push([`It runs ${CONTAINMENTS[containment.kind]}.`]);
  if (containment?.kind === "unavailable") notes.push([quiet(`${containment.cause} ${containment.fix}`)]);
  if (yolo) notes.push([`${mode === "yolo" ? "Yolo mode" : "yoloMode"} is on, so it runs without asking.`]);
  if (grants.length > 0)
    notes.push([quiet("A grant would cover: "), grants.map((grant) => ruleText(grant)).join(", ")]);
  if (config.unconfigured) notes.push([quiet(NO_CONFIG)]);
  return {
    code: options.exitCode && action !== "allow" ? EXIT[action] : EXIT.ok,
    json: {
      verdict: action,
      yolo,
      call,
      containment: containment?.kind,
      findings: findings.map(findingJson),
      grants,
      problems,
    },
    lines: [
      [badge(action), "  ", strong(cut(label, 200))],
      ...section(findingLines(findings, gate.home)),
      ...section(notes),
      ...section(problems.map((problem) => problemLine(problem, gate.home))),
    ],
  };
}

/** The gate's table describes a skill that is loaded by name as the tool `/skill`. */
function rowName(tool: string): string {
  return tool === "skill" ? "/skill" : tool;
}

/** The argument that the word after the tool's name stands for. */
function mainArgument(tool: Tool | undefined): string {
  switch (tool?.kind) {
    case "shell":
    case "other-shell":
      return tool.commandArgument;
    case "skill":
      return tool.nameArgument;
    case "mcp-proxy":
    case "mcp-resource":
      return "tool";
    case "file":
    case undefined:
      return tool?.pathArgument ?? "path";
  }
}

const onFile = (toolName: string) => (path: string) => ({ toolName, input: { path } });
const onCommand = (command: string) => ({ toolName: "bash", input: { command } });

/** For each surface that is no tool, the simplest call that it decides. */
const SURFACE_CALLS = new Map<string, (value: string) => ToolCall>([
  ...["path", "external_directory"].flatMap((kind) => [
    [kind, onFile("edit")] as const,
    [`${kind}_read`, onFile("read")] as const,
    [`${kind}_write`, onFile("write")] as const,
  ]),
  ["path_load", (path) => onCommand(`node --env-file=${shellQuote(path)}`)],
  ["network", (host) => onCommand(`curl ${shellQuote(host)}`)],
  ["unsandboxed", onCommand],
  ["irreversible", onCommand],
  ["unresolved", onCommand],
]);

/** Whether `explain <word> <argument>` is about a tool or a surface, rather than a command of two words. */
export function namesTool(word: string, { host }: Gate, { settings, policy }: MergedConfig): boolean {
  const isNamed = word !== "*" && policy.rules.some((rule) => rule.surface === word);
  return (
    (!word.startsWith("/") && Object.hasOwn(host.tools, rowName(word))) ||
    word.startsWith("mcp__") ||
    SURFACE_CALLS.has(word) ||
    Object.hasOwn(settings.shellTools, word) ||
    isNamed
  );
}

function surfaceCallOf(
  [surface = "", value, ...more]: readonly string[],
  { tool }: ExplainOptions,
): { call: ToolCall; label: string } | undefined {
  if (value === undefined || more.length > 0 || tool !== undefined) return undefined;
  const call = SURFACE_CALLS.get(surface)?.(value);
  return call && { call, label: String(call.input.command ?? `${call.toolName} ${value}`) };
}

function callOf(
  words: readonly string[],
  options: ExplainOptions,
  gate: Gate,
  config: MergedConfig,
): { call: ToolCall; label: string } {
  const [first = "", ...rest] = words;
  const isTool =
    rest.length === 1 ? namesTool(first, gate, config) : rest.length === 0 && first.startsWith("mcp__");
  const toolName = options.tool ?? (isTool ? first : "bash");
  const given = options.tool === undefined && isTool ? rest : words;
  // The user's shell has already split these words, so they are quoted to keep them whole.
  const text = given.length > 1 ? given.map(shellQuote).join(" ") : given[0];
  if (text === undefined && options.tool === undefined && !isTool) {
    throw new UsageError("Give a command in quotes, or a tool and a path.");
  }
  const key =
    config.settings.shellTools[toolName]?.commandArgument ?? mainArgument(gate.host.tools[rowName(toolName)]);
  const input = { ...parseInput(options.input), ...(text !== undefined && { [key]: text }) };
  return {
    call: { toolName, input },
    label: toolName === "bash" ? (text ?? "") : `${toolName} ${text ?? ""}`,
  };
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
