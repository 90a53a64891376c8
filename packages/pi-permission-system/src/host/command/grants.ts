import type { ConfigScope } from "@pi-permissions/gate";
import { type Grant, SURFACES } from "@pi-permissions/policy-core";
import { requireHuman } from "../../cli/io.ts";
import { type Line, located, quiet, type Report, section, UsageError } from "../../cli/report.ts";
import { ruleText } from "../../common/wording.ts";
import type { SessionIo } from "./io.ts";

interface NumberedGrant extends Grant {
  readonly number: number;
  readonly scope: ConfigScope | "session";
  readonly file?: string | undefined;
  readonly line?: number | undefined;
}

/** The session's grants, then the allows in the configs, since "always" is saved as one of those. */
function listed({ session: { grants, gate } }: SessionIo): NumberedGrant[] {
  const saved = (["project", "global"] as const).flatMap((scope) =>
    gate.config
      .current()
      .policy.rules.filter(({ origin, action }) => origin === scope && action === "allow")
      .filter(({ pattern, surface }) => pattern !== "*" || !["*", ...SURFACES].includes(surface))
      .map(({ surface, pattern, file, line }) => ({ surface, pattern, scope, file, line })),
  );
  const session = grants
    .list()
    .map(({ surface, pattern }) => ({ surface, pattern, scope: "session" as const }));
  return [...session, ...saved].map((grant, index) => ({ number: index + 1, ...grant }));
}

export function listGrants(io: SessionIo): Report {
  const grants = listed(io);
  const lines = (inSession: boolean): Line[] =>
    grants
      .filter(({ scope }) => (scope === "session") === inSession)
      .map((grant) => [
        `${String(grant.number).padStart(4)}  ${ruleText(grant)}`,
        quiet(
          inSession
            ? ""
            : `  · ${grant.scope} ${grant.file?.endsWith(".local.json") ? "local " : ""}config, line ${grant.line}`,
        ),
      ]);
  const session = lines(true);
  return {
    json: { grants },
    lines: [
      ...section(session.length > 0 ? session : [["  None."]], "Granted for this session").slice(1),
      ...section(lines(false), "Allowed in the config"),
      ...section(grants.length > 0 ? [[quiet(`${io.name} revoke <number> removes a grant.`)]] : []),
    ],
  };
}

export async function revoke(io: SessionIo, words: readonly string[]): Promise<Report> {
  requireHuman(io);
  const revoked = await choose(io, words);
  for (const grant of revoked) {
    if (grant.scope === "session") io.session.grants.revoke(grant);
    else await io.session.gate.config.removeGrant(grant.scope, grant);
  }
  const lines = revoked.map((grant): Line => {
    const file = located({ file: grant.file }, io.session.gate.home);
    return [`Revoked ${ruleText(grant)}`, quiet(file === undefined ? "" : `  · in ${file}`)];
  });
  return { json: { revoked }, lines: lines.length > 0 ? lines : [["Nothing was revoked."]] };
}

async function choose(io: SessionIo, words: readonly string[]): Promise<NumberedGrant[]> {
  const grants = listed(io);
  const text = words.join(" ");
  if (text === "all") return grants.filter(({ scope }) => scope === "session");
  if (text === "") {
    if (!io.choose) throw new UsageError(`Give a number from "${io.name} grants", a pattern, or "all".`);
    const labels = grants.map((grant) => `${grant.number}  ${ruleText(grant)}  (${grant.scope})`);
    const index = labels.length > 0 ? await io.choose("Revoke which?", labels) : undefined;
    return grants.filter((_grant, at) => at === index);
  }
  const byNumber = grants.filter(({ number }) => words.includes(String(number)));
  const chosen =
    byNumber.length === words.length ? byNumber : grants.filter(({ pattern }) => pattern === text);
  if (chosen.length === 0) throw new UsageError(`No grant is "${text}". "${io.name} grants" lists them.`);
  return chosen;
}
