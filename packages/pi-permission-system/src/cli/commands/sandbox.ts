import type { CommandIo } from "../io.ts";
import { EXIT, quiet, type Report } from "../report.ts";
import { probeSandbox } from "../view.ts";

export async function sandboxReport(io: CommandIo): Promise<Report> {
  const gate = await io.gate();
  const setting = gate.config.current(io.sessionOptions?.agent).settings.sandbox;
  const status = await probeSandbox(gate, io);
  const lines =
    status.kind === "ready"
      ? [["The sandbox works."]]
      : [["There is no sandbox."], [status.cause], [status.fix]];
  const advice = setting === "off" ? ' To use it, set it to "auto" or "required".' : "";
  return {
    code: status.kind === "ready" ? EXIT.ok : EXIT.failed,
    json: { ok: status.kind === "ready", setting, ...status },
    lines: [...lines, [quiet(`The "sandbox" setting is "${setting}".${advice}`)]],
  };
}
