import type { Table } from "./row.ts";
import { AWK } from "./rows/awk.ts";
import { FILES } from "./rows/files.ts";
import { FIND } from "./rows/find.ts";
import { SEARCH } from "./rows/search.ts";
import { SED } from "./rows/sed.ts";
import { TEXT } from "./rows/text.ts";
import { WRAPPERS } from "./rows/wrappers.ts";
import { XARGS } from "./rows/xargs.ts";

/** Programs of general use. */
export const SYSTEM: Table = { ...TEXT, ...FILES, ...SEARCH, ...FIND, ...XARGS, ...SED, ...AWK, ...WRAPPERS };

/** Interpreters and the tools that build, test and check a project. */
export const DEVELOPMENT: Table = {};
