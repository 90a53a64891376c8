import type { Table } from "./row.ts";
import { FILES } from "./rows/files.ts";
import { TEXT } from "./rows/text.ts";
import { WRAPPERS } from "./rows/wrappers.ts";

/** Programs of general use. */
export const SYSTEM: Table = { ...TEXT, ...FILES, ...WRAPPERS };

/** Interpreters and the tools that build, test and check a project. */
export const DEVELOPMENT: Table = {};
