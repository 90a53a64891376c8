import type { Word } from "../../analysis.ts";
import type { Indirect } from "../behaviour.ts";
import { script, scriptsIn } from "../facts.ts";
import { serversIn } from "../hosts.ts";
import { afterDashes, afterTarget, asCommand, possibleOperands } from "../indirect.ts";
import { ACTION, alwaysDrops, printsUsage, publishes, publishesPackage } from "../losses.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, PATHLESS, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";
import { installer, PIP } from "./installers.ts";
import { mentions, NODE_OPTIONS, SCRIPT_RUNNER, withoutVersion } from "./interpreters.ts";
import { NPM_QUERIES } from "./npm-queries.ts";
import { NPM_REGISTRY, PYTHON_RUNNER } from "./registries.ts";

function launch(call: RowCall): Facts {
  const texts = has(call, "--shell-mode") ? call.operands : valuesOf(call, "--call");
  if (texts.length > 0) return { runs: texts.map((text) => script(text)) };
  const [program, next, ...rest] = call.operands;
  const words = next === "--" && program !== undefined ? [program, ...rest] : call.operands;
  const [, ...others] = possibleOperands(call);
  return {
    launches: { words: withoutVersion(words) },
    mayRun: others.flatMap((operands) => asCommand(call, withoutVersion(operands))),
  };
}

/** A program or subcommand that runs the command in its operands. */
function runner(options = ""): Row {
  return { options, ordered: true, facts: launch };
}

/** `mise exec node@22 -- node x.js` names tools before the command. */
function miseExec(call: RowCall): Facts {
  const words = afterDashes(call);
  return { runs: scriptsIn(call, "-c"), launches: words && { words } };
}

const NPX = runner(
  `-y,--yes -q,--quiet --no --no-install --silent --bun --offline --prefer-offline --prefer-online --workspaces -p,--package=
    -w,--workspace= --registry= --loglevel= -c,--call=`,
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

/** A plain name after `run` is the script's, also if a directory such as `build` has the same name. */
const NAMED_SCRIPT: Row = {
  ...projectScript(),
  operands: ({ operands: [name] }) =>
    typeof name === "string" && /^[\w:-]+$/.test(name) ? "text guess..." : "guess...",
};

/** pnpm, Yarn and Bun run the project's tool of that name if no script has it. */
function scriptOrTool(row: Row, tool: readonly string[] = [], isScript = false): Row {
  return {
    ...row,
    facts: (call) => {
      const [first = ""] = call.operands;
      const words = tool.length > 0 ? [...tool, ...call.args] : call.args.slice(call.args.indexOf(first));
      return { mayRun: asCommand(call, words).map((command) => ({ ...command, isScript })) };
    },
  };
}

/** After `run`, a name such as `docker` is far more often a script than a tool. */
function runsScript(row: Row): Row {
  return scriptOrTool(row, [], true);
}

function asYarn(call: RowCall, args: readonly Word[]): Indirect[] {
  return asCommand(call, ["yarn", ...args]);
}

const TEST_SCRIPT = projectScript(",-t,-g");

function loadsVariables(row: Row): Row {
  return { ...row, options: `${row.options} --env-file=load` };
}

const ENTRY_FILES =
  "package.json index.ts index.tsx index.mts index.cts index.js index.jsx index.mjs index.cjs";

/** If no script has the name, Bun runs the directory of that name through its entry file. */
function bunOperands({ operands: [name], entryAt }: RowCall): string {
  const hasEntry =
    typeof name === "string" &&
    ENTRY_FILES.split(" ").some((file) => entryAt(`${name}/${file}`) !== "missing");
  return hasEntry ? "guess..." : "task guess...";
}

const TOOLS: Table = {
  jest: scriptOrTool(TEST_SCRIPT, ["jest"]),
  vitest: scriptOrTool(TEST_SCRIPT, ["vitest"]),
  playwright: scriptOrTool(TEST_SCRIPT, ["playwright"]),
  "run run-script": runsScript(NAMED_SCRIPT),
  "*": scriptOrTool({ operands: "task guess..." }),
};

const PUBLISH: Row = { ...UNKNOWN, options: `${WORKSPACE} -f,--force --dry-run --tag= --access= --otp=` };

/** Yarn 1 ignores `--dry-run`, and publishes. */
const YARN_PUBLISH: Row = { ...PUBLISH, facts: (call) => (printsUsage(call) ? {} : publishes("a package")) };

const JAVASCRIPT: Table = {
  "test t": TEST_SCRIPT,
  publish: publishesPackage(PUBLISH),
  "config set init create link unlink pack patch env version cache store help build": ACTION,
  "install i add ci update up upgrade remove rm uninstall": installer(
    `${WORKSPACE} -D,--save-dev,--dev -E,--save-exact -f,--force --prefix,--cwd,--dir=enter`,
  ),
  "view info show v search ls list why explain outdated whoami root owner access dist-tag": PATHLESS,
  audit: { ...PATHLESS, options: `${WORKSPACE} -f,--force` },
  unpublish: { ...alwaysDrops("a published package"), options: `${WORKSPACE} -f,--force` },
  "x dlx": NPX,
};

const PNPM_AND_YARN: Table = {
  ...JAVASCRIPT,
  ...TOOLS,
  exec: runner(`${WORKSPACE} -c,--shell-mode`),
  workspace: { ...UNKNOWN, ordered: true, facts: afterTarget(asYarn) },
  workspaces: {
    subcommands: {
      foreach: {
        ...UNKNOWN,
        options: `-A,--all -R,--recursive -W,--worktree -p,--parallel -t,--topological -i,--interlaced -v,--verbose
              --topological-dev --no-private --since=? -j,--jobs= --from= --include= --exclude=`,
        ordered: true,
        facts: (call) => ({ mayRun: possibleOperands(call).flatMap((words) => asYarn(call, words)) }),
      },
      run: runsScript(UNKNOWN),
    },
  },
};

const UV_RUNNER =
  runner(`[qv] --with= --from= --extra= --group= --package= -p,--python=guess --project=inspect --directory=enter
  --env-file=load --frozen --locked --no-sync --no-project --isolated --all-extras --dev --quiet --script -m,--module`);
const UV_RUN: Row = {
  ...UV_RUNNER,
  hosts: serversIn("--index-url= --extra-index-url= --index= --default-index="),
};

const PACKAGE_MANAGER: Row = {
  ...NPM_REGISTRY,
  ...SCRIPT_RUNNER,
  harmlessValues: "--loglevel",
  actsElsewhere: "--recursive --global --parallel --workspaces --workspace-root",
};

const RUNS_PYTHON: Row = { languageRunner: { subcommand: "run", tools: ["python", "pip", "pytest"] } };
const RUNS_RUBY: Row = { languageRunner: { subcommand: "exec", tools: ["ruby", "rake", "rspec"] } };

/** Package managers, and the runners that start a project's tools. */
export const PACKAGES: Table = {
  "npx pnpx bunx": { ...NPX, hosts: serversIn("--registry="), grant: 2 },
  npm: {
    ...PACKAGE_MANAGER,
    // These two make npm contact another host, or load the settings of another directory.
    options: `${WORKSPACE} -w= --workspaces !--registry= !-C,--prefix=enter`,
    subcommands: { ...JAVASCRIPT, ...NPM_QUERIES, "run run-script": NAMED_SCRIPT, exec: NPX },
    help: "-v --version",
  },
  "pnpm yarn": {
    ...PACKAGE_MANAGER,
    options: `${WORKSPACE} -w,--workspace-root --stream -C,--dir,--cwd=enter`,
    subcommands: PNPM_AND_YARN,
    byName: { yarn: { subcommands: { ...PNPM_AND_YARN, publish: YARN_PUBLISH } } },
  },
  bun: {
    ...PACKAGE_MANAGER,
    options: `${WORKSPACE} ${NODE_OPTIONS} -b,--bun --watch --hot --cwd=enter`,
    help: "-v --version",
    subcommands: {
      ...JAVASCRIPT,
      ...TOOLS,
      "run run-script": runsScript(loadsVariables({ ...projectScript(), operands: bunOperands })),
      "*": scriptOrTool({ operands: bunOperands }),
      "test t": loadsVariables(TEST_SCRIPT),
      exec: { facts: ({ operands }) => ({ runs: operands.map((text) => script(text)) }) },
    },
    facts: (call) => ({ uses: mentions(call, valuesOf(call, "-e")) }),
  },
  uvx: { ...UV_RUN, grant: 2 },
  uv: {
    ...SCRIPT_RUNNER,
    ...RUNS_PYTHON,
    ...PYTHON_RUNNER,
    harmlessValues: "--color",
    options:
      "-q,--quiet -v,--verbose -n,--no-cache --offline --no-progress --color= --directory=enter --project=inspect",
    help: "-V --version",
    subcommands: {
      run: UV_RUN,
      tool: { subcommands: { run: UV_RUN } },
      // Even its queries start the interpreter of the project's environment.
      pip: { subcommands: PIP },
      "add remove": installer(),
      publish: publishesPackage(),
    },
  },
  "poetry pipenv pdm hatch pipx rye pixi": {
    ...PYTHON_RUNNER,
    options: "-q,--quiet -v,--verbose -n,--no-interaction --no-ansi -C,--directory=enter",
    subcommands: { run: runner("--spec="), "add install": installer(), publish: publishesPackage() },
    byName: {
      "poetry pdm pipenv hatch rye pixi": SCRIPT_RUNNER,
      "poetry pdm pipenv": RUNS_PYTHON,
      pipx: { grant: 2 },
    },
  },
  "conda mamba micromamba": {
    hosts: serversIn("--channel="),
    subcommands: { run: runner("-n,--name= -p,--prefix=read --cwd=enter --no-capture-output") },
    ...SCRIPT_RUNNER,
  },
  "bundle rbenv pyenv asdf": {
    ...SCRIPT_RUNNER,
    subcommands: { exec: runner() },
    byName: { bundle: RUNS_RUBY },
  },
  composer: {
    options: "-q,--quiet -v,--verbose -n,--no-interaction --no-ansi -d,--working-dir=enter",
    subcommands: { exec: runner() },
  },
  corepack: runner(),
  direnv: {
    grant: 2,
    subcommands: {
      exec: {
        ordered: true,
        operands: "read text...",
        facts: (call) => ({ launches: { words: call.operands.slice(1) } }),
      },
    },
  },
  mise: {
    grant: { groups: "exec x" },
    options: "-q,--quiet -y,--yes -C,--cd=enter -E,--env=",
    subcommands: { "exec x": { options: "-c,--command= -C,--cd=enter", facts: miseExec } },
  },
};
