/** Puts back the guards in the files that it is given. It runs after a session whose owner was killed. */
import { readFileSync } from "node:fs";
import { attempt } from "../disk.ts";
import { restore } from "../guards.ts";

// The owner may have been killed while it wrote a file, and that call has not run.
for (const file of process.argv.slice(2)) attempt(() => restore(JSON.parse(readFileSync(file, "utf8"))));
