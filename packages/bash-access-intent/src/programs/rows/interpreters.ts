import type { Word } from "../../analysis.ts";
import { startOf, trim } from "../../partial.ts";
import { apply } from "../apply.ts";
import type { WordUse } from "../behaviour.ts";
import { inputOf } from "../facts.ts";
import { asCommand } from "../indirect.ts";
import { ACTION, publishesPackage } from "../losses.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, INTERPRETER, type Row, type RowCall, rowIn, type Table, UNKNOWN } from "../row.ts";
import { isKnown } from "../words.ts";
import { INSTALLERS } from "./installers.ts";

/** Each quoted string costs a disk lookup, so only this many are checked. */
const MAX_CANDIDATES = 5000;

/** Matches a script that is an installed tool, such as `node_modules/.bin/prisma`, `bin/rails` or `manage.py`. */
const TOOL_PATH = /(?:^|\/)(?:\.?bin\/[^/.]+|manage\.py|artisan)$/;

/** The existing files that code names in quotes. */
export function mentions(call: RowCall, code: readonly Word[]): WordUse[] {
  const texts = code.flatMap((word) => (isKnown(word) ? [word] : [word.prefix, word.suffix]));
  // Splitting at every quote works for any language, and is not confused by an apostrophe in a comment.
  const pieces = texts.flatMap((text) =>
    text
      .split(/\\?["'`]/)
      .slice(1, -1)
      .map((piece) => piece.replace(/^[<>]{1,2} ?/, "")),
  );
  const names = new Set(
    pieces.filter((piece) => piece.length < 1024 && /^[^\s,;:(){}=][^\n\0;(){}=]*$/.test(piece)),
  );
  return [...names]
    .slice(0, MAX_CANDIDATES)
    .map((name) => (name.startsWith("~/") && call.home !== undefined ? call.home + name.slice(1) : name))
    .filter((name) => call.entryAt(name) === "file")
    .map((word) => ({ word, use: "mention" }));
}

/** The files that inline code mentions. Without `code` or a script file, the code is on standard input. */
function inline(call: RowCall, code: readonly Word[]): Facts {
  const [script = "-"] = call.operands;
  const input = code.length === 0 && (script === "-" || script === "/dev/stdin") ? inputOf(call) : undefined;
  const isTool = code.length === 0 && isKnown(script) && TOOL_PATH.test(script);
  return {
    uses: mentions(call, input === undefined ? code : [input]),
    mayRun: isTool ? asCommand(call, call.operands) : undefined,
  };
}

/** An interpreter that takes inline code as the value of its option `-e`. */
function interpreter(options: string, files: (call: RowCall) => string = () => "guess..."): Row {
  return {
    ...INTERPRETER,
    options,
    ordered: true,
    operands: (call) => (has(call, "-e") ? files(call) : `read ${files(call)}`),
    facts: (call) => inline(call, valuesOf(call, "-e")),
  };
}

/** With -n or -p, perl and ruby read their operands as sed does, and with -i they edit them. */
function lineFiles(call: RowCall): string {
  if (has(call, "-i")) return "edit...";
  return has(call, "-n", "-p") ? "read..." : "guess...";
}

/** Python's `-c` and `-m` end its options, so their values are read as the first operand. */
function splitCodeOption(args: readonly Word[]): readonly Word[] {
  const at = args.findIndex((word) => !/^-[bBdEiIOPqsSuv]+$/.test(startOf(word)));
  const lead = /^-[bBdEiIOPqsSuv]*[cm]/.exec(startOf(args[at] ?? ""))?.[0];
  const rest = trim(args[at] ?? "", lead?.length ?? 0);
  return lead === undefined || rest === "" ? args : [...args.slice(0, at), lead, rest, ...args.slice(at + 1)];
}

function python(call: RowCall): Facts {
  if (!has(call, "-m")) return inline(call, has(call, "-c") ? call.operands.slice(0, 1) : []);
  const words = call.operands;
  if (words[0] !== "pip") return { mayRun: asCommand(call, words) };
  const { uses, aliases, hosts } = apply(rowIn(INSTALLERS, "pip") ?? UNKNOWN, words.slice(1), {
    ...call,
    words,
  });
  return { uses, aliases: [words, ...aliases], hosts };
}

/** `prettier@3` runs `prettier`, and `ruff==0.5` runs `ruff`. */
export function withoutVersion([program, ...args]: readonly Word[]): readonly Word[] {
  if (program === undefined) return [];
  return [
    isKnown(program) ? program.replace(/(?<=.)@[^@/]*$|(?<=\w)(?:[=>~]=|\[).*/s, "") : program,
    ...args,
  ];
}

/** After one of these subcommands, the next word names the script or tool that runs. */
export const SCRIPT_RUNNER: Row = { grant: { groups: "run run-script exec dlx x task tool pip" } };

export const NODE_OPTIONS = `-e,--eval,-p,--print,-pe= -r,--require,--import,--loader,--experimental-loader=guess
  --env-file,--env-file-if-exists=load --input-type= -C,--conditions= --test-name-pattern= --test-reporter= --tsconfig=read`;

const DENO_OPTIONS = "--env-file,--env=?load";

export const INTERPRETERS: Table = {
  "python pypy pypy3": {
    ...INTERPRETER,
    options: "[bBcdEiImOPqsSuvV] -W= -X=",
    ordered: true,
    normalise: splitCodeOption,
    operands: (call) => {
      if (has(call, "-m") && call.operands[0] === "pip") return "text...";
      return has(call, "-c", "-m") ? "text guess..." : "read guess...";
    },
    facts: python,
    byName: { python: { versioned: true, help: "-V --version --help" } },
  },
  "node nodejs tsx ts-node": {
    ...interpreter(NODE_OPTIONS),
    byName: { "node nodejs": { help: "-v --version --help" } },
  },
  perl: {
    ...interpreter("[aclnpsStTuwW] -e,-E= -i=? -I=guess -M,-m=? -F=? -C=? -x=?", lineFiles),
    help: "-v --version",
  },
  ruby: {
    ...interpreter("[aclnpsSwv] -e= -i=? -I=guess -r=guess -F=? -W=? -E= -C=enter", lineFiles),
    versioned: true,
    help: "-v --version",
  },
  php: {
    ...interpreter("[alnq] -e,-r= -d= -c=read -S= -t=read"),
    // `php -l` checks a file's syntax and runs none of it. Another option could load an extension.
    readOnly: ({ args }) => args.length === 2 && args[0] === "-l" && /^[^-]/.test(startOf(args[1] ?? "")),
    versioned: true,
    help: "-v --version",
  },
  "lua luajit Rscript julia osascript": {
    ...interpreter("-e= -l="),
    byName: { lua: { versioned: true } },
  },
  deno: {
    ...SCRIPT_RUNNER,
    help: "-V --version",
    subcommands: {
      "run x": {
        options: DENO_OPTIONS,
        operands: "guess...",
        facts: (call) => {
          const at = call.args.findIndex((word) => startOf(word).startsWith("npm:"));
          const [tool = "", ...args] = call.args.slice(at);
          return at < 0
            ? {}
            : { mayRun: asCommand(call, withoutVersion([trim(tool, "npm:".length), ...args])) };
        },
      },
      publish: publishesPackage(),
      "test serve task bench": { ...ACTION, options: DENO_OPTIONS },
      eval: {
        options: DENO_OPTIONS,
        operands: "text guess...",
        facts: (call) => inline(call, call.operands.slice(0, 1)),
      },
    },
  },
};
