import { describeStatus, judgeStatus } from "@pi-permissions/judge";
import { logFiles } from "../../common/names.ts";
import type { CommandIo } from "../io.ts";
import { EXIT, type Report } from "../report.ts";
import type { PolicyView } from "../view.ts";

export async function reportOnJudge(io: CommandIo, { gate, config }: PolicyView): Promise<Report> {
  const { judge, authorizerChain } = config.settings;
  const { judge: auditFile, review: reviewFile } = logFiles(gate);
  const [enabled, session] = [authorizerChain.includes("judge"), await io.judgeState?.()];
  const status = await judgeStatus({ ...judge, enabled, auditFile, reviewFile, session });
  const lines = describeStatus(status).map((line) => [line]);
  return { code: status.healthy ? EXIT.ok : EXIT.failed, json: status, lines };
}
