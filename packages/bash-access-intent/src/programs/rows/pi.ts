import type { Word } from "../../analysis.ts";
import { concat, startOf, unknown } from "../../partial.ts";
import { marked, unknownCode } from "../facts.ts";
import { has, lastValue } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";

function agentDirectory(call: RowCall): Word {
  const home = call.home ?? unknown("$HOME");
  const given = lastValue(call, "--agent-dir") ?? (call.env?.PI_CODING_AGENT_DIR || "~/.pi/agent");
  return isKnown(given) && given.startsWith("~/") ? concat([home, given.slice(1)]) : given;
}

/** A row that writes one of pi's config files: the project's if the option `local` is given, or the user's. */
function writes(file: string, local: string): Row {
  return {
    ...PATHLESS,
    options: `${local} --agent-dir=`,
    facts: (call) => {
      const directory = has(call, ...local.split(",")) ? ".pi" : agentDirectory(call);
      return { uses: [{ word: concat([directory, "/", file]), use: "write" }] };
    },
  };
}

/** These decide which extensions a pi loads, and whose subagent it is. `env -i` and `sudo` show as a change of `HOME`. */
const SESSION_VARIABLES = [
  ...["PI_PERMISSION_INHERITANCE", "PI_PERMISSION_SERVING_SESSION", "PI_SESSION_ID", "PI_CODING_AGENT_DIR"],
  ...["PI_SUBAGENT_PARENT_SESSION", "PI_AGENT_ROUTER_PARENT_SESSION_ID", "HOME"],
];

function whyUnguarded(call: RowCall): string | undefined {
  const mode = lastValue(call, "--mode") ?? "text";
  if (!isKnown(mode) || mode === "rpc") return "the command could answer that agent's dialogs";
  // A single word that is not known is the prompt: if it were an option, the agent would have no task.
  const mayBeOption = (word: Word): boolean =>
    !isKnown(word) && call.operands.length > 1 && /^(?:-|$)/.test(word.prefix);
  // A word that splits may hold options even where it is the value of another.
  const splits = (word: Word): boolean => !isKnown(word) && word.splits;
  const hasUnknownName = call.unlistedWords.some(({ word }) => !isKnown(word) && !word.prefix.includes("="));
  return hasUnknownName || call.args.some(splits) || call.operands.some(mayBeOption)
    ? "an argument that is not known may be an option"
    : undefined;
}

function session(call: RowCall): Facts {
  // These options start an agent without the user's extensions, so no policy would check its calls.
  const ungated = has(call, "--no-extensions", "--agent-dir");
  return {
    uses: marked(call.operands, /^@/, "read"),
    runs: ungated ? [unknownCode(call)] : [],
    agent: {
      variables: SESSION_VARIABLES,
      unguardedBy: ungated ? "it may not load the gate" : whyUnguarded(call),
    },
  };
}

const OWN_FILES = "pi's credentials and its own files";

const PI_COMMANDS: Table = {
  "install remove uninstall update config": writes("settings.json", "-l,--local"),
  mcp: { subcommands: { list: PATHLESS, "*": writes("mcp.json", "-l,--local") } },
  "list auth": PATHLESS,
  "*": {
    ...PATHLESS,
    options: `-ne,--no-extensions --agent-dir=write -e,--extension=guess --skill=read --prompt-template=read --session=guess
      --fork=guess --session-dir=write --append-system-prompt=guess --system-prompt= --export=read --model= --provider= --mode=
      --models= --thinking= -t,--tools= -xt,--exclude-tools= -n,--name= --session-id= --api-key= --theme=guess
      -nt,--no-tools -nbt,--no-builtin-tools --permission-mode= -a,--approve -na,--no-approve`,
    needs: OWN_FILES,
    // Extensions run in pi's own process, which its sandbox does not contain.
    codeOption: (call) => ["--extension", "--approve"].find((name) => has(call, name)),
    facts: session,
  },
};

const QUERY_OPTIONS = `-h,--help --json -C,--cwd=inspect --project --agent= --tool= --input= --exit-code --strict --stats --config=read
  --as-project --global-only -n,--limit= --since= --allowed --denied --by= --grep= --here --session= --from= --log=read`;

const OWN = "extensions/pi-permission-system";

/** `log` takes no operand, so a word that is not known may be one of these options. */
function savesGrants(call: RowCall): boolean {
  return has(call, "--apply", "--yes") || !call.operands.every(isKnown);
}

/** pi and the gate's own program, which change the files that decide what an agent may do. */
export const PI: Table = {
  pi: {
    // If the first argument is an option, pi starts a session, which the `*` row describes.
    normalise: (args) => (startOf(args[0] ?? "").startsWith("-") ? ["*", ...args] : args),
    subcommands: PI_COMMANDS,
    help: "-v --version",
    needs: OWN_FILES,
  },
  "pi-permissions": {
    options: "--json -C,--cwd=enter",
    help: "-V --version -h --help",
    subcommands: {
      "explain show path help": { ...INERT, options: QUERY_OPTIONS },
      log: {
        ...INERT,
        options: `${QUERY_OPTIONS} --apply -y,--yes`,
        readOnly: (call) => !savesGrants(call),
        facts: (call) => {
          const file = has(call, "--here")
            ? [".pi/", OWN, "/config.local.json"]
            : [agentDirectory(call), "/", OWN, "/config.json"];
          return { uses: savesGrants(call) ? [{ word: concat(file), use: "write" }] : [] };
        },
      },
      judge: PATHLESS,
      undo: {
        options: "--list --turn --force -y,--yes -n,--limit= --json -h,--help -C,--cwd=inspect",
        operands: "text...",
        readOnly: (call) => has(call, "--list"),
        facts: (call) => {
          const store = concat([agentDirectory(call), "/", OWN, "/state/checkpoints"]);
          return { uses: has(call, "--list") ? [] : [{ word: store, use: "write" }] };
        },
      },
      "check test replay": { options: QUERY_OPTIONS, operands: "guess...", readOnly: true },
      "*": writes(`${OWN}/config.json`, "--project"),
    },
  },
};
