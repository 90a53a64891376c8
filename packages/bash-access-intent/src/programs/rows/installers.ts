import { marked, mayFindProjectFile } from "../facts.ts";
import { alwaysDrops, publishesPackage } from "../losses.ts";
import { onlyFor } from "../needs.ts";
import { type Facts, INERT, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { GEM_REGISTRY, PYTHON_REGISTRY } from "./registries.ts";

/** A row whose operands are package names. Only those that are written as paths are local files. */
export function installer(options = ""): Row {
  return {
    options,
    facts: (call) => ({ uses: marked(call.operands, /^(?:file:|link:|(?=\.{0,2}\/|\.\.?$))/, "read") }),
  };
}

/** A query about packages by name. A path or a URL in place of a name may be loaded as a package. */
function byName(options = ""): Row {
  return {
    ...installer(options),
    operands: "text...",
    readOnly: ({ operands }) =>
      operands.every(
        (word) => typeof word === "string" && /^(?!.*\.(?:rb|json|deb)$)[^./:][^/:]*$/.test(word),
      ),
  };
}

/** A package manager of the system, whose other subcommands take package names. */
function manager(options: string, queries: Table): Row {
  const others: Row = { ...installer(options), operandsNameAction: true };
  return { options, subcommands: { ...queries, "*": others }, help: "--version", grant: 2 };
}

export const PIP: Table = {
  "install download uninstall":
    installer(`-r,--requirement=read -c,--constraint=read -e,--editable=guess -t,--target=write -U,--upgrade -y,--yes --user
    --break-system-packages -d,--dest=write --prefix=write -i,--index-url= --extra-index-url=`),
  "list show freeze check index": PATHLESS,
};

const PIP_OUTPUT =
  "-q,--quiet -v,--verbose --no-color --no-input --disable-pip-version-check --no-cache-dir --isolated";
/** `pip list` runs `rustc --version` to describe itself to the index, and rustup runs the toolchain that a project names. */
function mayRunToolchain(call: RowCall): Facts {
  return {
    readOnly: !["rust-toolchain", "rust-toolchain.toml"].some((name) => mayFindProjectFile(call, name)),
  };
}

const CHANGES_SYSTEM = onlyFor(
  "(?:re|un)?install|add|del|(?:auto)?remove|purge|update|(?:dist-|full-)?upgrade|tap|services",
  "to change the system's packages",
);

const APT = "-y,--yes,--assume-yes -q,--quiet !-o,--option= !-c,--config-file=read -t,--target-release=";

/** Programs that install packages for the system or for an interpreter, and the queries about those. */
export const INSTALLERS: Table = {
  pip: {
    ...PYTHON_REGISTRY,
    options: `${PIP_OUTPUT} !--python=guess !--proxy= --log=write --cache-dir=write --timeout= --retries=`,
    harmlessValues: "--timeout --retries",
    subcommands: {
      ...PIP,
      list: {
        ...byName(`${PIP_OUTPUT} -o,--outdated -u,--uptodate -e,--editable -l,--local --user --not-required --format= --exclude=
        --exclude-editable --include-editable`),
        facts: mayRunToolchain,
      },
      show: byName(`${PIP_OUTPUT} -f,--files`),
      freeze: byName(`${PIP_OUTPUT} -l,--local --user --all --exclude= --exclude-editable`),
      check: byName(PIP_OUTPUT),
    },
    help: "-V --version -h --help",
    versioned: true,
    grant: 2,
  },
  brew: {
    ...manager("-v,--verbose -q,--quiet !-f,--force", {
      "list ls": byName("[1lrt] --formula,--formulae --cask,--casks --versions --full-name --pinned"),
      leaves: byName("-r,--installed-on-request -p,--installed-as-dependency"),
    }),
    help: "--version --prefix --cellar",
    needs: CHANGES_SYSTEM,
  },
  "apt apt-get": {
    needs: CHANGES_SYSTEM,
    ...manager(APT, {
      list: byName("--installed --upgradable --manual-installed -a,--all-versions"),
      "show search policy depends rdepends": byName("-a,--all-versions -n,--names-only"),
    }),
  },
  "apt-cache": {
    ...manager(APT, {
      "show showpkg search policy madison depends rdepends": byName("-n,--names-only --installed"),
    }),
    grant: undefined,
  },
  "dnf yum apk": { needs: CHANGES_SYSTEM, ...manager("-y,--assumeyes -q,--quiet --no-cache", {}) },
  // gem loads plugins only from installed gems.
  gem: {
    ...GEM_REGISTRY,
    ...manager("", {
      list: byName("-l,--local -a,--all -d,--details -e,--exact -i,--installed"),
      push: publishesPackage(installer()),
      yank: alwaysDrops("a published package"),
    }),
  },
  "dpkg dpkg-query": {
    ...INERT,
    options:
      "-l,--list -L,--listfiles -s,--status -S,--search -W,--show --showformat= --get-selections --print-architecture --no-pager",
    operands: ({ names }) => (isDpkgQuery(names) ? "text..." : "guess..."),
    restPathless: false,
    readOnly: ({ names }) => isDpkgQuery(names),
    help: "--version --help",
  },
};

/** dpkg refuses two actions in one call, so one of these rules out any other. */
function isDpkgQuery(names: ReadonlySet<string>): boolean {
  return ["-l", "-L", "-s", "-S", "-W", "--get-selections", "--print-architecture"].some((name) =>
    names.has(name),
  );
}
