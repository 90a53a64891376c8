import {
  createAgentSession,
  DefaultResourceLoader,
  type ExtensionAPI,
  getAgentDir,
  SessionManager,
} from "@earendil-works/pi-coding-agent";

/** A pi extension whose `delegate` tool runs a subagent in its own process, and announces it as spawners do. */
export default function sdkSpawner(pi: ExtensionAPI): void {
  pi.registerTool({
    name: "delegate",
    label: "Delegate",
    description: "Runs a task in a subagent.",
    parameters: { type: "object", properties: { task: { type: "string" }, announce: { type: "boolean" } } },
    async execute(_id, { task, announce }, _signal, _onUpdate, ctx) {
      const at = { cwd: ctx.cwd, agentDir: getAgentDir() };
      const resourceLoader = new DefaultResourceLoader(at);
      await resourceLoader.reload();
      const sessionManager = SessionManager.inMemory();
      const { session } = await createAgentSession({
        ...at,
        resourceLoader,
        sessionManager,
        model: ctx.model,
      });
      const child = {
        sessionId: sessionManager.getSessionId(),
        parentSessionId: ctx.sessionManager.getSessionId(),
      };
      if (announce) pi.events.emit("subagents:child:session-created", child);
      await session.bindExtensions({});
      await session.prompt(task);
      const results = session.messages.filter((message) => message.role === "toolResult");
      session.dispose();
      pi.events.emit("subagents:child:disposed", child);
      return { content: results.flatMap((result) => result.content), details: undefined };
    },
  });
}
