import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { CommandIo } from "../../cli/io.ts";
import { type Paint, renderLines } from "../../cli/report.ts";
import { isAgentShell, progressOn } from "../../cli/shell.ts";
import { EXTENSION_ID } from "../../common/names.ts";
import { visible } from "../../common/visible.ts";
import type { PiSession } from "../session.ts";

const COLOURS = {
  allow: "success",
  ask: "warning",
  deny: "error",
  strong: "accent",
  quiet: "muted",
  plain: "text",
} as const;

const NORMAL_INTENSITY = "\x1b[22m";

export const COMMAND = "/permission-system";

export interface SessionIo extends CommandIo {
  readonly context: ExtensionContext;
  readonly session: PiSession;
  /** Whether the command is known to come from the user, and not from an extension or an agent. */
  readonly isTyped: boolean;
}

export function sessionIo(context: ExtensionContext, session: PiSession, isTyped: boolean): SessionIo {
  const { ui, hasUI, mode } = context;
  const common = {
    context,
    session,
    isTyped: isTyped && !session.isChild() && !isAgentShell(process.env),
    name: COMMAND,
    gate: async () => session.gate,
    sessionOptions: { agent: session.agent.current(), grants: session.grants.list() },
    sandboxStatus:
      session.config().settings.sandbox === "off" ? undefined : () => session.sandbox.status("bash"),
    turn: session.gate.turn(),
    judgeState: async () => (await session.judge()).state(),
    byAgent: mode !== "tui" && (session.isChild() || isAgentShell(process.env)),
  };
  if (!hasUI) {
    // stdout belongs to pi's own output.
    const print = (text: string): void => void process.stderr.write(`${text}\n`);
    return { ...common, print, printError: print, progress: progressOn(process.stderr) };
  }
  // pi shows a message faint, which suits a status but not a report.
  const themed: Paint = (tone, text) => NORMAL_INTENSITY + ui.theme.fg(COLOURS[tone], text);
  const paint = mode === "tui" && !process.env.NO_COLOR ? themed : undefined;
  return {
    ...common,
    paint,
    print: (text) => ui.notify(text, "info"),
    printError: (text) => ui.notify(text.replace(/^error: /, ""), "error"),
    progress: (text) => ui.setStatus(`${EXTENSION_ID}:progress`, text),
    async choose(title, options) {
      const labels = options.map(visible);
      const index = labels.indexOf((await ui.select(title, labels)) ?? "");
      return index < 0 ? undefined : index;
    },
    async confirm(question, details) {
      // A menu does not scroll, so in a terminal the details go to the transcript, where they all fit.
      if (mode === "tui") ui.notify(renderLines(details, paint), "info");
      const title = mode === "tui" ? question : `${question}\n${renderLines(details)}`;
      // "No" is first, so that a second Enter after the command accepts nothing.
      return (await ui.select(title, ["No", "Yes"])) === "Yes";
    },
  };
}
