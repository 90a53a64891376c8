/** Finds out from the gate's caller whether a call can be contained. */
import type { SandboxStatus } from "@pi-permissions/sandbox";
import type { ToolCall } from "../access/call.ts";
import type { CallContext } from "../access/context.ts";
import { toolOf } from "../access/tools.ts";

export type StatusSource = (toolName: string) => SandboxStatus | Promise<SandboxStatus>;

export interface StatusLookup {
  /** Whether the call is a shell call under a config that has a sandbox. No other call has a status. */
  isNeeded(call: ToolCall, context: CallContext): boolean;
  find(toolName: string): Promise<SandboxStatus>;
  /** If the caller cannot answer at once, this gives its last answer. */
  known(toolName: string): SandboxStatus;
}

function unavailable(cause: string, fix: string): SandboxStatus {
  return { kind: "unavailable", cause, fix };
}

const NOT_OFFERED = unavailable(
  "The program that runs this tool does not put its commands in a sandbox.",
  'Use a tool that does, or set "sandbox" to "auto" to be asked instead.',
);
const NOT_KNOWN = unavailable("The sandbox has not been started yet.", "Try again once a command has run.");

function failed(error: unknown): SandboxStatus {
  const message = error instanceof Error ? error.message : String(error);
  return unavailable(
    `The sandbox could not be checked: ${message}.`,
    'Run "pi-permissions sandbox" to find out why.',
  );
}

export function createStatusLookup(
  source: StatusSource | undefined,
  { tools }: CallContext["host"],
): StatusLookup {
  const last = new Map<string, SandboxStatus>();
  const ask = (toolName: string): SandboxStatus | Promise<SandboxStatus> => {
    // The host does not run a tool that only the config describes, so it cannot contain one.
    if (!source || tools[toolName]?.kind !== "shell") return NOT_OFFERED;
    const remember = (status: SandboxStatus): SandboxStatus => {
      const checked = ["ready", "unavailable"].includes(status?.kind) ? status : failed("it gave no status");
      last.set(toolName, checked);
      return checked;
    };
    try {
      const answer = source(toolName);
      return answer instanceof Promise ? answer.catch(failed).then(remember) : remember(answer);
    } catch (error) {
      return remember(failed(error));
    }
  };
  return {
    isNeeded(call, { config, host }) {
      if (config.settings.sandbox === "off") return false;
      const kind = toolOf(call?.toolName, host, config)?.kind;
      return kind === "shell" || kind === "other-shell";
    },
    find: async (toolName) => ask(toolName),
    known(toolName) {
      const answer = ask(toolName);
      return answer instanceof Promise ? (last.get(toolName) ?? NOT_KNOWN) : answer;
    },
  };
}
