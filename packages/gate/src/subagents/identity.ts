/** Finds out which agent a session is, from what its spawner, its parent and its own prompt say. */
import type { ToolCall } from "../access/call.ts";
import { isMapping } from "../config/document.ts";
import type { Environment } from "../host/host.ts";
import { type Delegation, digestOf, type Parent } from "./inheritance.ts";

/** What a session says about itself. */
export interface AgentClues {
  /** The name in the latest `active_agent` entry. */
  readonly entry: string | null;
  /** The name in the system prompt. */
  readonly tag: string | null;
  /** The session's first prompt, once it is known. */
  readonly task: string | undefined;
}

export interface Identity {
  readonly name: string | null;
  /** The call has to pass the policy of each of these agents too. `null` is the policy with no agent file. */
  readonly others: readonly (string | null)[];
}

const NAME_VARIABLES = ["PI_SUBAGENT_CHILD_AGENT", "PI_SUBAGENT_NAME"];

/** pi's own subagent example sets no variable, but names the agent in the file that holds its prompt. */
const PROMPT_FILE = /[/\\]pi-subagent-\w+[/\\]prompt-([\w.-]+)\.md$/;

/** The name as that example writes it in a file name. */
export function promptFileName(agent: string): string {
  return agent.replace(/[^\w.-]+/g, "_");
}

export function variableName(env: Environment): string | undefined {
  return NAME_VARIABLES.map((name) => env[name]?.trim()).find(Boolean);
}

/** The name that the session's spawner gave it. A process's arguments say nothing of a child inside the process. */
export function spawnersName(
  parent: Parent | undefined,
  env: Environment,
  argv: readonly string[],
): string | undefined {
  const inFile = argv
    .map((word) => PROMPT_FILE.exec(word)?.[1])
    .find((name, at) => {
      return name !== undefined && argv[at - 1] === "--append-system-prompt";
    });
  const inVariable = variableName(env);
  return (
    (parent?.isInProcess ? undefined : inFile) ??
    (inVariable === parent?.variableName ? undefined : inVariable)
  );
}

/** A name selects the policy only if the model cannot have written it. Any other name can only tighten. */
export function identify(
  parent: Parent | undefined,
  given: string | undefined,
  clues: AgentClues,
  hasFile: (name: string) => boolean,
): Identity {
  const { entry, tag, task = "" } = clues;
  const stated = entry ?? tag;
  if (!parent) return { name: stated ?? given ?? null, others: given && stated ? [given] : [] };
  const possible = parent.isThroughShell ? [] : delegatedAgents(parent.delegations, given, task);
  const [told] = possible.length === 1 ? possible : [];
  const name = entry ?? told ?? given ?? tag;
  const isCertain = !parent.isThroughShell && (entry !== null || possible.length <= 1);
  const inherited = isCertain && replacesParentsAgent(parent, name, hasFile) ? [] : parent.agents;
  const claimed = [...possible, told ?? given, stated, ...inherited].filter(
    (other) => typeof other === "string",
  );
  const others = new Set([...claimed, ...(isCertain ? [] : [null])]);
  others.delete(name);
  return { name, others: [...others] };
}

/**
 * An orchestrator that may not write can still delegate to an agent that may. A child that has no agent file of its
 * own only goes on with its parent's work, and a subagent's limits hold for all that it starts.
 */
function replacesParentsAgent(
  parent: Parent,
  name: string | null,
  hasFile: (name: string) => boolean,
): boolean {
  return parent.isTopLevel && parent.agents.length > 0 && name !== null && hasFile(name);
}

/** The agents that the parent's running calls may have meant this child to be. */
function delegatedAgents(
  delegations: readonly Delegation[],
  given: string | undefined,
  prompt: string,
): (string | null)[] {
  const byName = delegations.filter(
    ({ agent }) => given === undefined || agent === given || promptFileName(agent ?? "") === given,
  );
  const tasks = [prompt, prompt.replace(/^Task: /, "")];
  const byTask = byName.filter(({ length, digest }) =>
    tasks.some((task) => digestOf(task.slice(0, length)) === digest),
  );
  const longest = Math.max(0, ...byTask.map(({ length }) => length));
  const best = longest > 0 ? byTask.filter(({ length }) => length === longest) : byName;
  return [...new Set(best.map(({ agent }) => agent))];
}

const AGENT_KEYS = ["agent", "subagent_type"];
const TASK_KEYS = ["task", "prompt"];
const LIST_KEYS = ["tasks", "chain"];

/** These limits keep the variable far below the size at which no program could be started. */
const MOST_DELEGATIONS = 64;
const LONGEST_NAME = 200;

/** The subagents that a call of an unknown tool may start. There is at least one, since any such tool may. */
export function delegationsOf({ input }: ToolCall): Delegation[] {
  const listed = LIST_KEYS.flatMap((key) => (Array.isArray(input[key]) ? input[key].filter(isMapping) : []));
  const items = listed.length > 0 && input.agent === undefined ? listed : [input, ...listed];
  return items.slice(0, MOST_DELEGATIONS).map((item) => {
    const textIn = (keys: readonly string[]): string | undefined =>
      keys.map((key) => item[key]).find((value) => typeof value === "string");
    // In a chain, the spawner replaces this placeholder with the result of the step before.
    const [known = ""] = (textIn(TASK_KEYS) ?? "").split("{previous}", 1);
    const agent = textIn(AGENT_KEYS)?.slice(0, LONGEST_NAME) || null;
    return { agent, length: known.length, digest: digestOf(known) };
  });
}
