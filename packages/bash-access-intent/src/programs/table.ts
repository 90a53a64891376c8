import { EXACT, INTERPRETER, type Table, withHelp } from "./row.ts";
import { ARCHIVES } from "./rows/archives.ts";
import { AWK } from "./rows/awk.ts";
import { BINARIES } from "./rows/binaries.ts";
import { CLOUD } from "./rows/cloud.ts";
import { COMPRESSORS } from "./rows/compressors.ts";
import { CONTAINERS } from "./rows/containers.ts";
import { DATABASES } from "./rows/databases.ts";
import { ENVIRONMENT } from "./rows/environment.ts";
import { FD } from "./rows/fd.ts";
import { FILES } from "./rows/files.ts";
import { FIND } from "./rows/find.ts";
import { GH } from "./rows/gh.ts";
import { GIT } from "./rows/git.ts";
import { HTTP } from "./rows/http.ts";
import { INSTALLERS } from "./rows/installers.ts";
import { INTERPRETERS, SCRIPT_RUNNER } from "./rows/interpreters.ts";
import { JQ } from "./rows/jq.ts";
import { KUBERNETES } from "./rows/kubernetes.ts";
import { LAUNCHERS } from "./rows/launchers.ts";
import { LISTINGS } from "./rows/listings.ts";
import { MACHINE } from "./rows/machine.ts";
import { MIGRATIONS } from "./rows/migrations.ts";
import { NETWORK } from "./rows/network.ts";
import { PACKAGES } from "./rows/packages.ts";
import { PI } from "./rows/pi.ts";
import { RELEASES } from "./rows/releases.ts";
import { REMOTE } from "./rows/remote.ts";
import { RTK } from "./rows/rtk.ts";
import { SEARCH } from "./rows/search.ts";
import { SED } from "./rows/sed.ts";
import { MACHINE_CLIENTS, SERVICES } from "./rows/services.ts";
import { STARTERS } from "./rows/starters.ts";
import { TEXT } from "./rows/text.ts";
import { TOOLCHAINS } from "./rows/toolchains.ts";
import { UTILITIES } from "./rows/utilities.ts";
import { WORKMUX } from "./rows/workmux.ts";
import { WRAPPERS } from "./rows/wrappers.ts";
import { XARGS } from "./rows/xargs.ts";

/** Programs of general use. */
export const GENERAL: Table = {
  ...UTILITIES,
  ...withHelp({ ...TEXT, ...BINARIES, ...JQ, ...SED, ...AWK, ...SEARCH }),
  ...withHelp({ ...FILES, ...LISTINGS, ...FIND, ...FD, ...ARCHIVES, ...COMPRESSORS }),
  ...withHelp({ ...WRAPPERS, ...XARGS, ...ENVIRONMENT }),
  ...RTK,
  ...LAUNCHERS,
  ...GIT,
  ...GH,
  ...NETWORK,
  ...HTTP,
  ...CONTAINERS,
  ...KUBERNETES,
  ...CLOUD,
  ...SERVICES,
  ...MACHINE,
  ...WORKMUX,
};

/** Development tools, which are often started through a package runner such as `npx`. */
export const DEVELOPMENT: Table = {
  ...INTERPRETERS,
  ...PACKAGES,
  ...INSTALLERS,
  ...STARTERS,
  ...REMOTE,
  ...TOOLCHAINS,
  ...DATABASES,
  ...MIGRATIONS,
  ...RELEASES,
  ...MACHINE_CLIENTS,
  ...PI,
};

/** Rows used only for suggested grants, never by the analysis. Their names are regular expressions. */
export const GRANT_ONLY: Table = {
  "eval source \\. exec trap command builtin cmd mkfs[.\\w]+": EXACT,
  "crontab nix-shell timeit pdb runpy cProfile": EXACT,
  "python[\\d.]+": INTERPRETER,
  "hg svn jj pip3 dotnet swift mix systemctl just turbo nx rails artisan console": { grant: 2 },
  "rustup nix": { grant: { groups: "", exactWith: /run|shell|develop/ } },
  composer: SCRIPT_RUNNER,
};
