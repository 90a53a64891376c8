/** The tour's own extension: a scripted model for the Judge, and the log once the task is done. */
import { type AssistantMessage, fauxAssistantMessage, fauxProvider } from "@earendil-works/pi-ai";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { PROGRAM } from "../../testkit/world.ts";

const OPINION = JSON.stringify({
  verdict: "allow",
  reason: "This scripted model allows whatever it is shown.",
});

export default function guide(pi: ExtensionAPI): void {
  const judge = fauxProvider({ provider: "scripted-judge", models: [{ id: "lenient" }] });
  const reply = (): AssistantMessage => {
    judge.appendResponses([reply]);
    return fauxAssistantMessage(OPINION);
  };
  judge.setResponses([reply]);
  pi.registerProvider(judge.provider);

  pi.on("agent_settled", async (_event, context) => {
    if (!context.hasUI) return;
    const { stdout } = await pi.exec(process.execPath, [PROGRAM, "log"]);
    const next =
      "Type /permission-system undo to take back what the script did. /permission-system help lists the other commands. Ctrl+D leaves.";
    context.ui.notify(`The review log, with who decided each call:\n\n${stdout}\n${next}`, "info");
  });
}
