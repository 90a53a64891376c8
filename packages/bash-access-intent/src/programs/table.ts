import type { Table } from "./row.ts";
import { ARCHIVES } from "./rows/archives.ts";
import { AWK } from "./rows/awk.ts";
import { DATABASES } from "./rows/databases.ts";
import { FD } from "./rows/fd.ts";
import { FILES } from "./rows/files.ts";
import { FIND } from "./rows/find.ts";
import { GH } from "./rows/gh.ts";
import { GIT } from "./rows/git.ts";
import { INTERPRETERS } from "./rows/interpreters.ts";
import { LAUNCHERS } from "./rows/launchers.ts";
import { MACHINE } from "./rows/machine.ts";
import { NETWORK } from "./rows/network.ts";
import { PACKAGES } from "./rows/packages.ts";
import { PI } from "./rows/pi.ts";
import { SEARCH } from "./rows/search.ts";
import { SED } from "./rows/sed.ts";
import { SERVICES } from "./rows/services.ts";
import { TEXT } from "./rows/text.ts";
import { TOOLCHAINS } from "./rows/toolchains.ts";
import { WRAPPERS } from "./rows/wrappers.ts";
import { XARGS } from "./rows/xargs.ts";

/** Programs of general use. */
export const GENERAL: Table = {
  ...TEXT,
  ...SED,
  ...AWK,
  ...SEARCH,
  ...FILES,
  ...FIND,
  ...FD,
  ...ARCHIVES,
  ...WRAPPERS,
  ...LAUNCHERS,
  ...XARGS,
  ...GIT,
  ...GH,
  ...NETWORK,
  ...SERVICES,
  ...MACHINE,
};

/** What a project brings or needs, which a package runner is the usual way to start. */
export const DEVELOPMENT: Table = { ...INTERPRETERS, ...PACKAGES, ...TOOLCHAINS, ...DATABASES, ...PI };
