import type { Word } from "../../analysis.ts";
import { startOf } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { scriptsIn } from "../facts.ts";
import { has } from "../options.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isAbsolute, isKnown } from "../words.ts";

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
    facts: (call) => goBuild(call, call.operands.slice(0, 1)),
  },
  list: goRow("-f= -m -u -e -deps -versions"),
  doc: { ...goRow("-all -src -u"), restPathless: true },
  env: { options: "-json -changed !-w !-u", singleDash: true, readOnly: true },
  version: { options: "[mv]", operands: "read...", readOnly: true },
  help: INERT,
  mod: { subcommands: { "init why download graph verify tidy": PATHLESS } },
};

const CARGO_OPTIONS = `-p,--package= -F,--features= --bin= --test= --example= --target= --profile= -j,--jobs= --manifest-path=read
  --target-dir=write --path=read`;

/** A row for a test runner. The options in `patterns` select tests, though their values may look like paths. */
function testRunner(patterns: string): Row {
  return { options: `${patterns}=`, operands: "guess..." };
}

/** Tools that build, test and check a project. Files that they find by themselves are not reported. */
export const TOOLCHAINS: Table = {
  go: { options: "-C=enter", singleDash: true, subcommands: GO, grant: 2 },
  "gofmt goimports gofumpt": {
    options: "[ldes] -r= -local= -extra !-w -cpuprofile=overwrite",
    singleDash: true,
    operands: (call) => (has(call, "-w") ? "edit..." : "read..."),
    readOnly: true,
  },
  "golangci-lint staticcheck govulncheck": {
    options: "-c,--config=read",
    facts: (call) => ({ uses: packageUses(call.operands) }),
  },
  cargo: {
    grant: 2,
    options: "-q,--quiet -v,--verbose --locked --offline --frozen -C=enter -Z= --config=guess",
    normalise: (args) => (startOf(args[0] ?? "").startsWith("+") ? args.slice(1) : args),
    subcommands: {
      "build b check c test t bench clippy doc tree add remove update": { options: CARGO_OPTIONS },
      "run r": { options: CARGO_OPTIONS, operands: "guess..." },
    },
  },
  "make gmake": {
    options:
      "[BeiknqrsStw] -C,--directory=enter -f,--file,--makefile=read -I,--include-dir=read -j,--jobs=? -E,--eval=",
    operands: "guess...",
  },
  "jest vitest": testRunner("-t,--testNamePattern,--testPathPattern,--testPathPatterns"),
  "playwright mocha": testRunner("-g,--grep,--grep-invert,--fgrep"),
  pytest: testRunner("-k,-m"),
  "rimraf del-cli": { operands: "delete...", recursive: true, noFollow: true },
  shellcheck: {
    ...INERT,
    options: "-e,--exclude= -i,--include= -f,--format= -s,--shell= -S,--severity= -o,--enable= --rcfile=read",
    operands: "read...",
  },
};
