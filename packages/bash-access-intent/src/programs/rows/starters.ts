import type { Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import { usedAs } from "../facts.ts";
import { guessPath } from "../guess.ts";
import { afterDashes, afterTarget, asCommand, asScripts, possibleOperands } from "../indirect.ts";
import { valuesOf } from "../options.ts";
import { type Facts, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";
import { isKnown } from "../words.ts";

function command(call: RowCall): Facts {
  return { mayRun: possibleOperands(call).flatMap((words) => asCommand(call, words)) };
}

function starts(options = ""): Row {
  return { ...UNKNOWN, options, ordered: true, facts: command };
}

/** A row that takes its command after `--`, or as shell text. */
const AFTER_DASHES: Row = {
  ...UNKNOWN,
  options: "--command=",
  facts: (call) => ({
    mayRun: [...asCommand(call, afterDashes(call) ?? []), ...asScripts(call, valuesOf(call, "--command"))],
  }),
};

function nix(call: RowCall): Facts {
  const at = call.args.findIndex((word) => word === "-c" || word === "--command");
  return at < 0 ? {} : { mayRun: asCommand(call, call.args.slice(at + 1)) };
}

/** The files are only loaded if a command is started. Without one, dotenv prints or edits them. */
function variableFiles(call: RowCall): Facts {
  const [first] = call.operands;
  const loads =
    isKnown(first) && !/^(?:get|list|set|unset)$/.test(first) && !call.unlistedWords.some(isPrint);
  const files = valuesOf(call, "-e").flatMap((word) => guessPath(word, call.entryAt) ?? []);
  return { uses: usedAs(files, loads ? "read" : "unknown", { loads }) };
}

function isPrint({ word }: { readonly word: Word }): boolean {
  return /^(?:-p|--debug)/.test(startOf(word));
}

const SECRET_STORE = "the user's login to a store of secrets";

/** Programs that start a command with other variables or tools. */
export const STARTERS: Table = {
  "dotenv env-cmd": {
    options: "-e,-f,--file= -v= -o,--override",
    subcommands: { "run *": starts() },
    facts: variableFiles,
  },
  "doppler op infisical": { subcommands: { run: AFTER_DASHES }, needs: SECRET_STORE },
  dotenvx: { subcommands: { run: { ...AFTER_DASHES, options: "--command= -f,--env-file=load" } } },
  "aws-vault chamber": { subcommands: { exec: AFTER_DASHES }, needs: SECRET_STORE },
  screen: starts("[dDLmU] -S= -t= -T= -h= -c=read"),
  sshpass: starts("[ev] -p= -P= -d= -f=read"),
  rustup: { subcommands: { run: { ...starts("--install"), facts: afterTarget(asCommand) } } },
  "volta fnm devbox": { subcommands: { "run exec": starts() } },
  nix: { subcommands: { "develop shell": { ...UNKNOWN, facts: nix } } },
};
