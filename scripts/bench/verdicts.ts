/** How much of a corpus the policy stops: `npm run bench:verdicts -- [commands.jsonl]`. */
import { openGate } from "../../packages/gate/src/index.ts";
import type { Verdict } from "../../packages/policy-core/src/index.ts";
import { type Corpus, readCorpus, stage } from "./corpus.ts";

const corpus = readCorpus(process.argv[2]);
const readOnly = { ...corpus.config.permission, bash: { "*": "ask", "@read-only": "allow" } };

const stopped = (await verdictsOn(corpus)).filter(({ action }) => action !== "allow");
const unresolved = stopped.filter(({ findings }) =>
  findings.every(({ action, surface }) => action === "allow" || surface === "unresolved"),
);
const proven = (await verdictsOn({ ...corpus, config: { permission: readOnly } })).filter(
  ({ action }) => action === "allow",
);

const share = ({ length }: readonly Verdict[]): object => ({
  commands: length,
  "%": Number(((100 * length) / corpus.commands.length).toFixed(2)),
});
console.table({
  Stopped: share(stopped),
  "Stopped only as unresolved": share(unresolved),
  "Run with no prompt, if only @read-only is allowed": share(proven),
});

async function verdictsOn(assessed: Corpus): Promise<Verdict[]> {
  const { world, commands } = stage(assessed);
  try {
    const gate = await openGate({
      cwd: world.project,
      home: world.home,
      env: world.env,
      filtersOutput: true,
    });
    const verdicts: Verdict[] = [];
    for (const command of commands)
      verdicts.push((await gate.assess({ toolName: "bash", input: { command } })).verdict);
    return verdicts;
  } finally {
    world.remove();
  }
}
