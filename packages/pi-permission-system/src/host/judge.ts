/** The authorizer named `judge`: the Judge, on a model from pi's registry. */
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type Analyse, loadAnalyser } from "@pi-permissions/bash-access-intent";
import type { MergedConfig } from "@pi-permissions/gate";
import {
  type Authorizer,
  createJudge,
  type JudgedCall,
  type Model,
  type Score,
  type Scoring,
  scoreModel,
} from "@pi-permissions/judge";
import { createPaths, workingDirectory } from "@pi-permissions/path-canon";
import { logFiles } from "../common/names.ts";
import type { Request } from "../common/request.ts";
import type { GateSession } from "../decide/session.ts";

interface SessionJudge extends Authorizer<Request> {
  /** Warns if the audit log is unhealthy. */
  checkAuditLog(): void;
  close(): Promise<void>;
}

export async function openJudge(
  { gate, warn }: GateSession,
  context: ExtensionContext,
  userInput: readonly string[],
): Promise<SessionJudge> {
  const analyse = await loadAnalyser();
  const judge = createJudge({ auditFile: logFiles(gate).judge, warn });

  const authorize: SessionJudge["authorize"] = (request, signal) => {
    const { agentName } = request.requester;
    const config = gate.config.current(agentName);
    const { mode, model, timeoutMs } = config.settings.judge;
    const call = callOf(request, config, gate.home, analyse);
    if (typeof call === "string")
      return { kind: "defer", reason: mode === "enforce" ? `not asked, because ${call}` : undefined };

    const sessionId = context.sessionManager.getSessionId();
    const isCurrent = (): boolean => {
      try {
        return (
          context.sessionManager.getSessionId() === sessionId && gate.config.current(agentName) === config
        );
      } catch {
        // pi's context throws once its session has been replaced.
        return false;
      }
    };
    const about = { requestId: request.id, sessionId, call, mode, timeoutMs, signal, isCurrent };
    return judge.evaluate({ ...about, model: modelOf(context, model), userMessages: [...userInput] });
  };
  return { authorize, checkAuditLog: () => void judge.check(), close: judge.close };
}

/** The call as it would run in the requester's directory, or why it is not for the Judge. */
function callOf(request: Request, config: MergedConfig, home: string, analyse: Analyse): JudgedCall | string {
  const { subject, toolName: tool } = request;
  if (request.findings.some(({ clearedBy }) => clearedBy !== "link"))
    return "only a human may allow part of this call";
  if (tool === "powershell") return "what PowerShell would destroy cannot be checked";
  // A subagent sends only the start of a very large change.
  const isChangeKnown = subject.kind === "file" && subject.change !== undefined;
  if ((tool === "write" || tool === "edit") && !isChangeKnown) return "the change is not known in full";
  const paths = createPaths({ cwd: request.requester.cwd, home });
  const base = { tool, cwd: paths.realCwd };
  switch (subject.kind) {
    case "command": {
      const { command } = subject;
      const cwd = subject.cwd === undefined ? paths.realCwd : workingDirectory(paths, subject.cwd).path;
      const { commandEffects } = config.settings;
      const analysis = analyse(command, { paths, cwd, env: process.env, commandEffects });
      return { tool, cwd, kind: "command", command, analysis };
    }
    case "file":
      if (subject.change) return { ...base, ...subject.change, path: subject.change.real };
      return { ...base, kind: "other", input: subject.path };
    case "skill":
      return { ...base, kind: "other", input: `load the skill ${subject.name}` };
    case "other":
      return { ...base, kind: "other", input: subject.whole ?? subject.preview ?? "" };
  }
}

type PiModel = NonNullable<ExtensionContext["model"]>;

/** Finds the model named `provider/id`, where the id may contain slashes. The default is the session's model. */
function findModel(context: ExtensionContext, name: string | undefined): PiModel | Error {
  if (name === undefined)
    return context.model ?? new Error('the session has no model, and "judge.model" is not set');
  const [provider = "", ...id] = name.split("/");
  return (
    context.modelRegistry.find(provider, id.join("/")) ??
    new Error(`pi has no model "${name}"; write it as provider/id`)
  );
}

function modelOf(context: ExtensionContext, name: string | undefined): Model {
  const model = findModel(context, name);
  if (model instanceof Error) return { name: name ?? "none", complete: () => Promise.reject(model) };
  const { modelRegistry } = context;
  return {
    name: `${model.provider}/${model.id}`,
    async complete({ system, user }, signal) {
      const messages = [{ role: "user" as const, content: user, timestamp: Date.now() }];
      const reply = await modelRegistry.complete(model, { systemPrompt: system, messages }, { signal });
      // pi reports a provider's failure as a reply.
      if (reply.stopReason !== "stop")
        throw new Error(reply.errorMessage ?? `it stopped with "${reply.stopReason}"`);
      const { input, cacheRead, cacheWrite, output } = reply.usage;
      const text = reply.content.map((block) => (block.type === "text" ? block.text : "")).join("");
      return { text, tokens: { input: input + cacheRead + cacheWrite, output } };
    },
  };
}

/** Scores `provider/id`, or the session's model, on the built-in cases. Rejects if pi has no such model. */
export async function scoreJudgeModel(
  context: ExtensionContext,
  options: Omit<Scoring, "model" | "analyse"> & { readonly model?: string | undefined },
): Promise<Score> {
  const found = findModel(context, options.model);
  if (found instanceof Error) throw found;
  const analyse = await loadAnalyser();
  return scoreModel({
    ...options,
    model: modelOf(context, options.model),
    analyse: (command, cwd) => analyse(command, { paths: createPaths({ cwd, home: "/home/user" }) }),
  });
}
