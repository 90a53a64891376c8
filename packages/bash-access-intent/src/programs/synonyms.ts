/** The spellings of one job, so that a grant, an ask or a deny for one of them can cover the others. */
import type { Word } from "../analysis.ts";
import { grammarOf } from "./apply.ts";
import { parse, valuesOf } from "./options.ts";
import type { Row } from "./row.ts";
import { isKnown } from "./words.ts";

/** Says where a directory is, as it was written: the one that the command runs in, another of the project, or neither. */
type Locate = (directory: string) => "here" | "project" | "elsewhere";

interface Manager {
  /** The options that only choose the part of the project in which a script runs, or how much is printed. */
  readonly options: string;
  readonly runs: readonly string[];
  /** Whether the script runs by its name alone, as in `npm test`. */
  readonly isShort: (script: string) => boolean;
  /** Whether `t` stands for `test`. */
  readonly hasT?: boolean;
}

const GIT: Row = { options: "-C= -P,--no-pager" };
const SHARED = "-s,--silent --if-present --loglevel=";

/** The commands of pnpm, Yarn and Bun themselves, which win over a script of the same name. */
const OWN_COMMANDS = new Set(
  `access add approve-builds audit autoclean bin c cache check ci config constraints create dedupe deploy deprecate
  dist-tag dlx docs doctor env exec explain fetch find global help i import info init install install-test it la
  licenses link list ll ln login logout ls m multi node npm outdated owner pack patch patch-commit patch-remove ping
  pkg plugin pm policies prune publish r rb rebuild recursive remove repl rm root run run-script s search self-update
  server set setup show stage star store t tag team token tst un uninstall unlink unplug unpublish up update upgrade
  upgrade-interactive v version versions view whoami why workspace workspaces x`.split(/\s+/),
);

const MANAGERS = new Map<Word, Manager>(
  Object.entries<Manager>({
    npm: {
      options: `${SHARED} -q,--quiet -w,--workspace= --workspaces -C,--prefix=`,
      runs: ["run", "run-script"],
      isShort: (script) => ["test", "start", "stop", "restart"].includes(script),
      hasT: true,
    },
    pnpm: {
      options: `${SHARED} -F,--filter= -r,--recursive -w,--workspace-root --parallel --stream -C,--dir=`,
      runs: ["run", "run-script"],
      isShort: (script) => !OWN_COMMANDS.has(script),
      hasT: true,
    },
    yarn: { options: "-s,--silent -C,--cwd=", runs: ["run"], isShort: (script) => !OWN_COMMANDS.has(script) },
    bun: {
      options: "--silent --if-present -F,--filter= -C,--cwd=",
      runs: ["run"],
      isShort: (script) => !OWN_COMMANDS.has(script) && !["test", "build", "a"].includes(script),
    },
    composer: {
      options: "-q,--quiet -n,--no-interaction --no-ansi",
      runs: ["run", "run-script"],
      // Composer takes any abbreviation of its own commands, and plugins add more.
      isShort: (script) => ["test", "lint"].includes(script),
    },
  }),
);

/** The subcommands that have several names. Each string lists the names of one. */
const SUBCOMMAND_NAMES = new Map<Word, readonly string[]>(
  Object.entries({
    npm: [
      ...["run run-script rum urn", "exec x", "install i in add", "ci clean-install ic", "update up upgrade"],
      ...["uninstall remove rm r un unlink", "link ln", "config c", "test t tst", "init create"],
    ],
    pnpm: [
      "run run-script",
      "install i",
      "update up upgrade",
      "remove rm uninstall un",
      "link ln",
      "config c",
    ],
    bun: ["install i", "add a", "remove rm"],
    composer: ["run run-script", "install i", "require r", "update u upgrade", "remove rm uninstall"],
    cargo: ["build b", "check c", "run r", "test t", "remove rm"],
    bundle: ["install i", "exec e"],
  }),
);

/** The command under each other name of its subcommand or script, wherever it runs. Asks and denies meet these. */
export function otherNames([program = "", name = "", ...rest]: readonly Word[]): Word[][] {
  const groups = (SUBCOMMAND_NAMES.get(program) ?? []).map((group) => group.split(" "));
  const names = groups.find((group) => group.some((one) => one === name)) ?? [];
  return [
    ...names.map((other) => [program, other, ...rest]),
    ...scriptSpellings(program, [names[0] ?? name, ...rest], () => "here"),
  ];
}

/**
 * Other spellings of a package manager's script, of a program's relative path, and of git with a `-C` that changes nothing. The first is the
 * command as it was given, without the options that say where it runs.
 */
export function synonymsOf(words: readonly Word[], locate: Locate): Word[][] {
  const [program = "", ...args] = words;
  if (isKnown(program) && /^(?:\.\/)?\.?\w[\w.-]*\/\S+$/.test(program))
    return [[program.startsWith("./") ? program.slice(2) : `./${program}`, ...args]];
  if (program !== "git") return scriptSpellings(program, args, locate);
  // Another directory may be another repository.
  const operands = afterOptions(GIT, args, (one) => (locate(one) === "here" ? "here" : "elsewhere"));
  return operands.length > 0 && args.includes("-C") ? [[program, ...operands]] : [];
}

function scriptSpellings(program: Word, args: readonly Word[], locate: Locate): Word[][] {
  const manager = MANAGERS.get(program);
  if (!manager) return [];
  const { runs, isShort, hasT } = manager;
  const [first = "", ...afterFirst] = afterOptions(manager, args, locate);
  const run = runs.find((one) => one === first);
  const [name = "", ...rest] = run ? afterOptions(manager, afterFirst, locate) : [first, ...afterFirst];
  if (!isKnown(name) || !/^\w[\w:-]*$/.test(name)) return [];
  const script = !run && hasT && name === "t" ? "test" : name;
  if (!run && !isShort(script)) return [];
  const starts = [
    run ? `${run} ${name}` : name,
    ...runs.map((one) => `${one} ${script}`),
    ...(isShort(script) ? [script] : []),
    ...(hasT && script === "test" ? ["t"] : []),
  ];
  return [...new Set(starts)].map((start) => [program, ...start.split(" "), ...rest]);
}

/** The words from the first operand on. There are none if another option comes first, or if `-C` leaves the project. */
function afterOptions(row: Pick<Row, "options">, args: readonly Word[], locate: Locate): readonly Word[] {
  const parsed = parse(grammarOf(row), args, { ordered: true });
  const directories = valuesOf(parsed, "-C");
  const staysInside =
    directories.length < 2 && directories.every((one) => isKnown(one) && locate(one) !== "elsewhere");
  return staysInside && !parsed.unlisted && !parsed.mayHideOptions ? parsed.operands : [];
}
