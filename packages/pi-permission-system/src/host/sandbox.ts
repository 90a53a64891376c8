/** A session's sandbox. It tells the gate whether a call can be contained, and then runs the call as it was assessed. */

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { ACCESS_SCHEMA, type Assessment, createShellSandbox, type Gate } from "@pi-permissions/gate";
import type { SandboxStatus } from "@pi-permissions/sandbox";
import { EXTENSION_ID } from "../common/names.ts";
import type { IncomingCall } from "../common/request.ts";
import { NOT_BASH } from "../common/wording.ts";
import { answerHosts } from "../decide/hosts.ts";
import type { Prepare } from "./contained-bash.ts";
import type { Loader } from "./loader.ts";
import type { PiSession } from "./session.ts";

export interface SessionSandbox {
  /** Provides the bash tool, if the config has a sandbox. The agent has to be idle. */
  provideTool(): Promise<void>;
  status(toolName: string): Promise<SandboxStatus>;
  /** Lets the bash tool run this call once, where its assessment says. */
  clear(call: IncomingCall, assessment: Assessment): void;
  close(): Promise<void>;
}

export function createSessionSandbox(
  pi: ExtensionAPI,
  context: ExtensionContext,
  loader: Loader,
  gate: Gate,
  session: () => PiSession,
): SessionSandbox {
  const sandbox = createShellSandbox(gate);
  /** The key is the call's input, the one object that pi passes both to the gate and to the tool. */
  const cleared = new WeakMap<object, { call: IncomingCall; assessment: Assessment } | "plain">();
  let isOurs: (() => boolean) | undefined;
  let footer: string | undefined;
  const show = (text: string | undefined): void => {
    if (text !== footer) context.ui.setStatus(`${EXTENSION_ID}:sandbox`, text);
    footer = text;
  };

  const prepareFor = (input: object): Prepare | undefined => {
    const found = cleared.get(input);
    if (!found) throw new Error(`[${EXTENSION_ID}] Nothing was run, because the call was not assessed.`);
    cleared.delete(input);
    if (found === "plain") return undefined;
    const { call, assessment } = found;
    return (shell, signal) => {
      const allowHost = answerHosts(call, assessment, session());
      const options = { agent: call.agentName, grants: session().grants.list(), signal, allowHost };
      return sandbox.prepare(assessment, shell, options);
    };
  };

  const status: SessionSandbox["status"] = async (toolName) => {
    const found = obstacle(pi, toolName, isOurs?.()) ?? withRetryAdvice(await sandbox.start());
    if (toolName === "bash") show(found.kind === "ready" ? undefined : "no sandbox");
    if (found.kind === "ready") return found;
    const isRequired = session().config().settings.sandbox === "required";
    const effect = isRequired ? "commands are refused" : "commands run outside it, and may ask first";
    session().warn(`There is no sandbox, so ${effect}. ${found.cause} ${found.fix}`);
    return found;
  };
  /** Tells the user before the first command, if it is plain without a trial that there will be no sandbox. */
  const warnEarly = async (): Promise<void> => {
    if (!context.hasUI || !pi.getActiveTools().includes("bash")) return;
    if (!isOurs?.() || !(await sandbox.isInstalled())) await status("bash");
  };

  return {
    async provideTool() {
      if (session().config().settings.sandbox === "off") return show(undefined);
      const { provideContainedBash } = await loader.containedBash();
      if (isOurs?.()) return;
      isOurs = provideContainedBash(pi, context.cwd, ACCESS_SCHEMA, prepareFor);
      // pi does not wait for this. If it fails, the first command reports why.
      warnEarly().catch(() => undefined);
    },
    status,
    // If the call never runs, its entry stays until V8's next full collection, so it holds only what is needed.
    clear: (call, assessment) =>
      cleared.set(call.input, assessment.containment?.kind === "contained" ? { call, assessment } : "plain"),
    close: sandbox.close,
  };
}

/** A session does not try again to start a sandbox that has failed. */
function withRetryAdvice(status: SandboxStatus): SandboxStatus {
  return status.kind === "ready" ? status : { ...status, fix: `${status.fix} Then type /reload.` };
}

/** Why calls of the tool cannot be contained, whatever the machine. `isOurs` is undefined until bash is provided. */
function obstacle(pi: ExtensionAPI, tool: string, isOurs: boolean | undefined): SandboxStatus | undefined {
  const because = (cause: string, fix: string): SandboxStatus => ({ kind: "unavailable", cause, fix });
  if (tool !== "bash") return NOT_BASH;
  if (isOurs) return undefined;
  if (isOurs === undefined) return because("It was only just switched on.", "Send a message to start it.");
  const provider = pi.getAllTools().find(({ name }) => name === "bash")?.sourceInfo.path;
  return because(`The bash tool comes from ${provider}.`, "Remove that extension to get the sandbox.");
}
