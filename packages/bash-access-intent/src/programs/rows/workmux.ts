import { mayFindProjectFile } from "../facts.ts";
import { INERT, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";
import { inside, isAbsolute } from "../words.ts";

/** Once workmux has run an agent on another machine, a query may connect to it and open windows for its agents. */
function mayHaveRemoteAgents({ home, env, entryAt }: RowCall): boolean {
  if (home === undefined) return true;
  const usual = inside(home, ".local/state");
  return [usual, env?.XDG_STATE_HOME || usual].some(
    (state) => !isAbsolute(state) || entryAt(inside(state, "workmux/remote")) !== "missing",
  );
}

/** A query parses the project's `.workmux.yaml`, but runs none of the hooks and commands in it. */
function query(options = ""): Row {
  return {
    ...INERT,
    options,
    help: "-h --help",
    // In a Jujutsu repository, workmux may run `jj`, which records the working copy.
    readOnly: (call) => !mayHaveRemoteAgents(call) && !mayFindProjectFile(call, ".jj"),
  };
}

/** workmux runs agents in git worktrees, each in a window of a terminal multiplexer. */
export const WORKMUX: Table = {
  workmux: {
    help: "-V --version -h --help",
    usesRepository: true,
    subcommands: {
      // With `--git`, it runs git's diff in each agent's worktree, which may belong to any repository.
      status: query("--json --all !--git"),
      capture: query("-n,--lines="),
      wait: query("--status= --timeout= --any"),
      path: query(),
      // `list` is no query, because it may start the setup that installs hooks for agents.
      "add open close merge remove rm send run list ls": { ...UNKNOWN, help: "-h --help" },
    },
  },
};
