import { afterDashes, afterTarget, asCommand, asScripts, possibleOperands } from "../indirect.ts";
import { valuesOf } from "../options.ts";
import { type Facts, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";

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

/** Programs that start a command with other variables or tools. */
export const STARTERS: Table = {
  "dotenv env-cmd": {
    options: "-e,-f,--file=guess -v= -o,--override",
    subcommands: { "run *": starts() },
  },
  "doppler op infisical dotenvx": { subcommands: { run: AFTER_DASHES } },
  "aws-vault chamber": { subcommands: { exec: AFTER_DASHES } },
  screen: starts("[dDLmU] -S= -t= -T= -h= -c=read"),
  sshpass: starts("[ev] -p= -P= -d= -f=read"),
  rustup: { subcommands: { run: { ...starts("--install"), facts: afterTarget(asCommand) } } },
  "volta fnm devbox": { subcommands: { "run exec": starts() } },
  nix: { subcommands: { "develop shell": { ...UNKNOWN, facts: nix } } },
};
