import { MODES, type Mode } from "@pi-permissions/gate";
import { requireHuman } from "../../cli/io.ts";
import { quiet, type Report } from "../../cli/report.ts";
import type { SessionIo } from "./io.ts";

export async function mode(io: SessionIo, wanted: Mode | undefined): Promise<Report> {
  const { modes } = io.session.gate;
  if (wanted) {
    requireHuman(io, "change its own mode");
    const question = `An extension or an agent may have sent this command. Switch to ${wanted} mode?`;
    if (!io.isTyped && !(await io.confirm?.(question, [[`In ${wanted} mode, ${MODES[wanted]}.`]])))
      throw new Error(`Only a human can change the mode, so it stays ${modes.current()}.`);
    modes.set(wanted);
  }
  const now = modes.current();
  const hint = [quiet(`${io.name} mode ${Object.keys(MODES).join("|")} changes it, and so does Alt+M.`)];
  return {
    json: { mode: now },
    lines: [[`This session is in ${now} mode: ${MODES[now]}.`], ...(wanted ? [] : [hint])],
  };
}
