import type { TreeFilter, Word } from "../../analysis.ts";
import { unknown } from "../../partial.ts";
import { MAX_WORDS, runsFor, sourceOf } from "../facts.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import { EXACT, type Facts, FIXED_EFFECTS, type RowCall, type Table } from "../row.ts";
import { depthOf, globTail, isKnown, selectedUnder, several, substitute } from "../words.ts";
import { FILES, GIT_IGNORE_FILES, skipping } from "./search-filters.ts";

/** The option that starts a command, with any switches before it and any program glued to it. */
const EXEC = /^(?:(-[HIsigFalLpqu01]+)[xX]=?|-[xX]=?|--exec(?:-batch)?(?:=|$))(.*)$/s;

/** fd's command runs to a `;` or the end, so it is taken out before the options are read. */
function splitFd(args: readonly Word[]): { own: Word[]; commands: Word[][] } {
  const own: Word[] = [];
  const commands: Word[][] = [];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? "";
    const [start, switches, program] = (isKnown(word) && EXEC.exec(word)) || [];
    if (start === undefined || switches) own.push(switches ?? word);
    if (start === undefined) continue;
    const end = args.indexOf(";", at);
    const rest = args.slice(at + 1, end < 0 ? undefined : end);
    commands.push(program ? [program, ...rest] : rest);
    at += rest.length + 1;
  }
  return { own, commands };
}

function fillFd(command: readonly Word[], entry: Word): Word[] {
  const part: Word = { ...unknown("{/}", "name"), sources: isKnown(entry) ? [entry] : entry.sources };
  const stem: Word = isKnown(entry)
    ? part
    : { ...entry, suffix: "", gap: entry.gap === "any" ? "any" : "name" };
  const values = [
    ["{}", entry],
    ["{.}", stem],
    ["{//}", stem],
    ["{/}", part],
    ["{/.}", part],
  ] as const;
  const filled = command.map((word) =>
    values.reduce((each, [mark, value]) => substitute(each, mark, value), word),
  );
  return command.some((word) => isKnown(word) && /\{(?:|\.|\/\/?|\/\.)\}/.test(word))
    ? filled
    : [...command, several(entry)];
}

function fdFilter(call: RowCall): TreeFilter | undefined {
  if (call.unlisted || call.mayHideOptions || has(call, "--format")) return undefined;
  const types = valuesOf(call, "-t");
  const obeysGit = !has(call, "--no-ignore-vcs", "--no-require-git");
  const ignoresNothing = has(call, "-I", "--no-ignore", "-u", "--unrestricted", "--no-ignore-parent");
  return {
    ...skipping(valuesOf(call, "-E")),
    skipsHidden: !has(call, "-H", "--hidden", "-u", "--unrestricted", "--ignore-file"),
    maxDepth: has(call, "--exact-depth") ? undefined : depthOf(lastValue(call, "-d")),
    selects: types.length > 0 && types.every((type) => type === "f" || type === "file") ? FILES : undefined,
    ignoreFiles: ignoresNothing ? undefined : [".fdignore", ".ignore", ...(obeysGit ? GIT_IGNORE_FILES : [])],
  };
}

function fd(call: RowCall): Facts {
  const given = [...call.operands.slice(1), ...valuesOf(call, "--search-path")];
  const pattern = call.operands[0] ?? "";
  const extensions = valuesOf(call, "-e").map((extension) =>
    isKnown(extension) ? `.${extension.replace(/^\./, "")}` : "",
  );
  const tails = extensions.length > 0 ? extensions : [has(call, "-g") ? globTail(pattern) : ""];
  const { commands } = splitFd(call.words.slice(1));
  const roots = given.length > 0 ? given : [commands.length > 0 ? "." : ""];
  const selection = { cwd: call.cwd, filter: fdFilter(call) };
  const entries =
    has(call, "-L") || roots.length * tails.length * (commands.length || 1) > MAX_WORDS
      ? [unknown(sourceOf(call))]
      : roots.flatMap((root) => tails.map((tail) => selectedUnder(root, tail, sourceOf(call), selection)));
  const runs = commands.flatMap((command) => runsFor(call, entries, (entry) => fillFd(command, entry)));
  const plain = runs.length === 0 && !has(call, "-l") && lastValue(call, "--format") === undefined;
  return {
    uses: roots.map((word) => ({ word: word || ".", use: "inspect", recursive: true })),
    runs,
    stdout: plain ? { kind: "lines", lines: entries } : undefined,
  };
}

export const FD: Table = {
  "fd fdfind": {
    options: `[HIsiFapu01q] -g,--glob -L,--follow -l,--list-details -e,--extension= -t,--type= -E,--exclude= -d,--max-depth,--maxdepth=
      --min-depth= --exact-depth= -S,--size= -o,--owner= -c,--color= -j,--threads= --max-results= --format= --and=
      --changed-within= --changed-before= --ignore-file=read --search-path= -C,--base-directory=enter --no-require-git --no-ignore-parent --show-errors --one-file-system
      --newer,--changed-after= --older= --batch-size= --hidden --no-ignore
      --no-ignore-vcs --unrestricted --case-sensitive --ignore-case --regex --fixed-strings --absolute-path --full-path
      --print0 --prune --quiet --strip-cwd-prefix=? !-x,--exec !-X,--exec-batch`,
    normalise: (args) => splitFd(args).own,
    operands: "text...",
    readOnly: true,
    facts: fd,
    ...EXACT,
    byName: { fd: FIXED_EFFECTS },
  },
};
