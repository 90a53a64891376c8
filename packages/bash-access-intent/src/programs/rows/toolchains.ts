import type { Word } from "../../analysis.ts";
import { startOf, unknownWords } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { MAX_WORDS, scriptsIn, sourceOf } from "../facts.ts";
import { asCommand } from "../indirect.ts";
import { ACTION, publishesPackage } from "../losses.ts";
import { has } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isAbsolute, isKnown } from "../words.ts";
import { withoutVersion } from "./interpreters.ts";
import { CARGO_REGISTRY } from "./registries.ts";

/** Of Go's package patterns, only relative and absolute ones are directories. The rest are import paths. */
function packageUses(patterns: readonly Word[]): WordUse[] {
  return patterns.flatMap((pattern) => {
    const text = startOf(pattern);
    if (!isAbsolute(text) && !/^\.\.?(?:\/|$)|\.go$/.test(text)) return [];
    return { word: isKnown(pattern) ? pattern.replace(/\/\.\.\.$/, "") || "/" : pattern, use: "read" };
  });
}

const GO_BUILD = `[anvx] -race -cover -trimpath -json -short -benchmem -failfast -C=enter -o=overwrite -tags= -ldflags= -gcflags= -mod= -p=
  -modfile=read -overlay=read -exec,-toolexec,-vettool= -coverpkg= -covermode= -buildvcs=?`;

function goBuild(call: RowCall, patterns = call.operands): Facts {
  return { uses: packageUses(patterns), runs: scriptsIn(call, "-exec") };
}

function goRow(options = ""): Row {
  return { options: `${GO_BUILD} ${options}`, singleDash: true, facts: goBuild };
}

const GO: Table = {
  "build install vet generate get fmt fix clean": goRow("-run="),
  test: goRow(`-run= -skip= -bench= -fuzz= -list= -count= -timeout= -benchtime= -fuzztime= -parallel= -cpu= -c
    -coverprofile,-cpuprofile,-memprofile,-blockprofile,-mutexprofile,-trace=overwrite -outputdir=write`),
  run: {
    ...goRow(),
    ordered: true,
    operands: "text guess...",
    restPathless: true,
    facts: (call) => ({
      ...goBuild(call, call.operands.slice(0, 1)),
      // A package that is named by its import path is a tool, whose name is the last part of that path.
      mayRun: /^\w[\w-]*\.[\w.-]+\//.test(startOf(call.operands[0] ?? ""))
        ? asCommand(call, withoutVersion(call.operands))
        : undefined,
    }),
  },
  tool: {
    ordered: true,
    operands: "guess...",
    facts: (call) => ({ mayRun: asCommand(call, call.operands) }),
  },
  list: goRow("-f= -m -u -e -deps -versions"),
  doc: { ...goRow("-all -src -u"), restPathless: true },
  env: { options: "-json -changed !-w !-u", singleDash: true, operands: "text...", readOnly: true },
  version: { options: "-m -v -json", singleDash: true, operands: "read...", readOnly: true },
  help: INERT,
  mod: { subcommands: { "init why download graph verify tidy": PATHLESS } },
};

const CARGO_OPTIONS = `-r,--release -p,--package= -F,--features= --bin= --test= --example= --target= --profile= -j,--jobs= --manifest-path=read
  --target-dir=write --path=read`;

/** `make -C app DEBUG=1 build deploy` also stands for `make build` and `make deploy`. */
function eachTarget(call: RowCall): Facts {
  const [program = ""] = call.words;
  const variables = call.operands.filter((word) => startOf(word).includes("="));
  const targets = call.operands.filter((word) => !startOf(word).includes("="));
  const isPlain = targets.length === 1 && call.args[0] === targets[0];
  if (!isPlain && targets.length * call.operands.length > MAX_WORDS)
    return { mayRun: asCommand(call, [program, unknownWords(sourceOf(call))]) };
  return isPlain
    ? {}
    : { mayRun: targets.flatMap((target) => asCommand(call, [program, target, ...variables])) };
}

/** A row for a test runner. The options in `patterns` select tests, though their values may look like paths. */
function testRunner(patterns: string): Row {
  return { options: `${patterns}=`, operands: "guess..." };
}

/** Tools that build, test and check a project. Files that they find by themselves are not reported. */
export const TOOLCHAINS: Table = {
  go: {
    options: "-C=enter",
    singleDash: true,
    subcommands: GO,
    grant: { groups: "run tool" },
    regenerates: true,
  },
  "gofmt goimports gofumpt": {
    options: "[ldes] -r= -local= -extra !-w -cpuprofile=overwrite",
    singleDash: true,
    ordered: true,
    operands: (call) => (has(call, "-w") ? "edit..." : "read..."),
    regenerates: true,
    // The other two run `go` on the project's module, which may download and write.
    byName: { gofmt: { readOnly: true } },
  },
  "golangci-lint staticcheck govulncheck": {
    options: "-c,--config=read",
    operandsNameAction: true,
    facts: (call) => ({ uses: packageUses(call.operands) }),
  },
  cargo: {
    ...CARGO_REGISTRY,
    harmlessValues: "--color",
    grant: 2,
    options: "-q,--quiet -v,--verbose --locked --offline --frozen --color= -C=enter -Z= --config=guess",
    normalise: (args) => (startOf(args[0] ?? "").startsWith("+") ? args.slice(1) : args),
    subcommands: {
      "build b check c test t bench clippy doc tree add remove update": { options: CARGO_OPTIONS },
      install: { options: `${CARGO_OPTIONS} -f,--force`, operands: "guess..." },
      "run r": { options: CARGO_OPTIONS, operands: "guess..." },
      publish: publishesPackage(ACTION, /^(?!(?:.* )?-n(?: |$))/),
    },
  },
  "make gmake": {
    options: `[deiqrRStw] -B,--always-make -k,--keep-going -n,--dry-run,--just-print -s,--silent,--quiet --no-print-directory
      -C,--directory=enter -f,--file,--makefile=read -I,--include-dir=read -j,--jobs=? -E,--eval=`,
    operands: "task...",
    facts: eachTarget,
  },
  ninja: { operands: "task..." },
  "just task": { operands: "task guess..." },
  "jest vitest": testRunner("-t,--testNamePattern,--testPathPattern,--testPathPatterns"),
  "playwright mocha": testRunner("-g,--grep,--grep-invert,--fgrep"),
  pytest: testRunner("-k,-m"),
  "rimraf del-cli": { operands: "delete...", recursive: true, noFollow: true },
  shellcheck: {
    ...INERT,
    // With -x or -a, it reads and quotes the files that a script sources.
    options: `-e,--exclude= -i,--include= -f,--format= -s,--shell= -S,--severity= -o,--enable= -C,--color=? -W,--wiki-link-count=
      --norc --list-optional --rcfile=read -P,--source-path= !-x,--external-sources !-a,--check-sourced`,
    operands: "read...",
    help: "-V --version --help",
  },
  "gcc g++ cc c++ clang clang++ cmake": { operands: "guess...", help: "--version" },
  jar: {
    // The first word holds the action, with or without a dash. Listing and extracting only read the archive.
    normalise: (args) =>
      args.map((word, at) => (at === 0 && isKnown(word) ? word.replace(/^-(?=\w)/, "") : word)),
    operands: ({ operands: [action] }) =>
      isKnown(action) && /^v?[tx]v?fv?$/.test(action) ? "text read guess..." : "guess...",
  },
  javap: { options: "-cp,-classpath,--class-path=read", singleDash: true, operands: "read..." },
  "java javac": { operands: "guess...", help: "-version --version" },
};
