/** How much of a corpus the policy stops: `npm run bench:verdicts -- [commands.jsonl]`. */
import { loadAnalyser } from "../../packages/bash-access-intent/src/index.ts";
import { assess } from "../../packages/pi-permission-system/src/access/index.ts";
import { openConfig } from "../../packages/pi-permission-system/src/config/index.ts";
import type { Verdict } from "../../packages/policy-core/src/index.ts";
import { type Corpus, readCorpus, stage } from "./corpus.ts";

const analyse = await loadAnalyser();
const corpus = readCorpus(process.argv[2]);
const readOnly = { ...corpus.config.permission, bash: { "*": "ask", "@read-only": "allow" } };

const stopped = verdictsOn(corpus).filter(({ action }) => action !== "allow");
const unresolved = stopped.filter(({ findings }) =>
  findings.every(({ action, surface }) => action === "allow" || surface === "unresolved"),
);
const proven = verdictsOn({ ...corpus, config: { permission: readOnly } }).filter(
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

function verdictsOn(judged: Corpus): Verdict[] {
  const { world, commands } = stage(judged);
  try {
    // The analysis reads the variables that a shell would inherit.
    process.env = { ...world.env };
    const place = { agentDir: world.agentDir, cwd: world.project, home: world.home };
    const scene = { place, config: openConfig(place, { projectTrusted: true }).current(), analyse };
    return commands.map((command) => assess({ toolName: "bash", input: { command } }, scene).verdict);
  } finally {
    world.remove();
  }
}
