import type { Word } from "../../analysis.ts";
import { alwaysDrops, marked, script, scriptsIn } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";
import { mentions, NODE_OPTIONS, SCRIPT_RUNNER } from "./interpreters.ts";

/** `prettier@3` runs `prettier`. */
function withoutVersion([program, ...args]: readonly Word[]): readonly Word[] {
  if (program === undefined) return [];
  return [isKnown(program) ? program.replace(/(?<=.)@[^@/]*$/, "") : program, ...args];
}

function launch(call: RowCall): Facts {
  const texts = has(call, "--shell-mode") ? call.operands : valuesOf(call, "--call");
  if (texts.length > 0) return { runs: texts.map((text) => script(text)) };
  const [program, next, ...rest] = call.operands;
  const words = next === "--" && program !== undefined ? [program, ...rest] : call.operands;
  return { launches: { words: withoutVersion(words) } };
}

/** A program or subcommand that runs the command in its operands. */
function runner(options = ""): Row {
  return { options, ordered: true, facts: launch };
}

/** A row whose operands are package names. Only those that are written as paths are local files. */
function installer(options = ""): Row {
  return {
    options,
    facts: (call) => ({ uses: marked(call.operands, /^(?:file:|link:|(?=\.{0,2}\/|\.\.?$))/, "read") }),
  };
}

/** `mise exec node@22 -- node x.js` names tools before the command. */
function afterDashes(call: RowCall): Facts {
  const runs = scriptsIn(call, "-c");
  if (call.dashes === undefined) return { runs };
  return { runs, launches: { words: call.operands.slice(call.dashes) } };
}

const NPX = runner(
  "[yq] --yes --no --no-install --quiet --silent --bun -p,--package= -w,--workspace= -c,--call=",
);
const WORKSPACE =
  "-F,--filter,--workspace= -r,--recursive -s,--silent -g,--global --if-present --parallel --registry= --loglevel= --reporter=";

/** A project's script gets the words after `--`, and most test runners pick tests by these options. */
function projectScript(patterns = ""): Row {
  return {
    options: `${WORKSPACE} --prefix,--cwd=enter --grep,--testNamePattern,--testPathPattern,--test-name-pattern${patterns}=`,
    normalise: (args) => args.filter((word) => word !== "--"),
    operands: "guess...",
  };
}

const JAVASCRIPT: Table = {
  "test t jest vitest playwright": projectScript(",-t,-g"),
  "install i add ci update up upgrade remove rm uninstall": installer(
    `${WORKSPACE} --prefix,--cwd,--dir=enter`,
  ),
  "view info show v search ls list why explain outdated audit whoami root owner access dist-tag": PATHLESS,
  unpublish: alwaysDrops("a published package"),
  "run run-script": projectScript(),
  "x dlx": NPX,
};

const PIP: Table = {
  "install download uninstall":
    installer(`-r,--requirement=read -c,--constraint=read -e,--editable=guess -t,--target=write
    -d,--dest=write --prefix=write -i,--index-url= --extra-index-url=`),
  "list show freeze check index": PATHLESS,
};

const UV_RUN =
  runner(`[qv] --with= --from= --extra= --group= --package= -p,--python=guess --project=inspect --directory=enter
  --env-file=read --frozen --locked --no-sync --no-project --isolated --all-extras --dev --quiet --script -m,--module`);

/** Package managers, and the runners that start a project's tools. */
export const PACKAGES: Table = {
  "npx pnpx bunx": { ...NPX, grant: 2 },
  npm: {
    ...SCRIPT_RUNNER,
    options: `${WORKSPACE} -w= --workspaces -C,--prefix=enter`,
    subcommands: { ...JAVASCRIPT, exec: NPX },
    help: "-v --version",
  },
  "pnpm yarn": {
    ...SCRIPT_RUNNER,
    options: `${WORKSPACE} -w,--workspace-root --stream -C,--dir,--cwd=enter`,
    subcommands: { ...JAVASCRIPT, exec: runner(`${WORKSPACE} -c,--shell-mode`) },
  },
  bun: {
    ...SCRIPT_RUNNER,
    options: `${WORKSPACE} ${NODE_OPTIONS} -b,--bun --watch --hot --cwd=enter`,
    subcommands: {
      ...JAVASCRIPT,
      exec: { facts: ({ operands }) => ({ runs: operands.map((text) => script(text)) }) },
    },
    facts: (call) => ({ uses: mentions(call, valuesOf(call, "-e")) }),
  },
  pip: { options: "-q,--quiet -v,--verbose", subcommands: PIP, versioned: true, grant: 2 },
  uvx: { ...UV_RUN, grant: 2 },
  uv: {
    ...SCRIPT_RUNNER,
    options: "-q,--quiet --directory=enter --project=inspect",
    subcommands: {
      run: UV_RUN,
      tool: { subcommands: { run: UV_RUN } },
      pip: { subcommands: PIP },
      "add remove": installer(),
    },
  },
  "poetry pipenv pdm hatch pipx rye pixi": {
    options: "-q,--quiet -C,--directory=enter",
    subcommands: { run: runner("--spec="), "add install": installer() },
    byName: { "poetry pdm": SCRIPT_RUNNER, pipx: { grant: 2 } },
  },
  "conda mamba micromamba": {
    subcommands: { run: runner("-n,--name= -p,--prefix=read --cwd=enter --no-capture-output") },
    byName: { conda: SCRIPT_RUNNER },
  },
  "bundle rbenv pyenv asdf": { subcommands: { exec: runner() }, byName: { bundle: SCRIPT_RUNNER } },
  corepack: runner(),
  direnv: {
    subcommands: {
      exec: {
        ordered: true,
        operands: "read text...",
        facts: (call) => ({ launches: { words: call.operands.slice(1) } }),
      },
    },
  },
  mise: {
    options: "-q,--quiet -y,--yes -C,--cd=enter -E,--env=",
    subcommands: { "exec x": { options: "-c,--command= -C,--cd=enter", facts: afterDashes } },
  },
  "brew apt apt-get dnf yum apk gem": { ...installer(), grant: 2 },
  "apt-cache": installer(),
};
