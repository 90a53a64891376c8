#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { addCommands } from "./commands/index.ts";
import { createProgram } from "./program.ts";
import { EXIT, UsageError } from "./report.ts";
import { shellIo } from "./shell.ts";

if (Number.parseInt(process.versions.node, 10) < 22) {
  process.stderr.write(`pi-permissions needs Node 22.19 or later, as pi does. This is ${process.version}.\n`);
  process.exit(EXIT.failed);
}

// Reading a long log makes much garbage. Without this flag, V8 would grow its heap by over 100 MB.
setFlagsFromString("--semi-space-growth-factor=1");

// A reader such as `head` may leave early, which changes nothing about the answer.
process.stderr.on("error", () => {});
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return;
  process.stderr.write(`Could not write the output: ${error.message}\n`);
  process.exit(EXIT.failed);
});

const { version } = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const io = shellIo();
const program = createProgram(io.name);
addCommands(program);
program.root
  .version(version)
  .option("-C, --cwd <directory>", "run as if started in this directory", enter)
  .addHelpText(
    "after",
    "\nExit codes: 0 success, 1 failure, 2 wrong usage. explain --exit-code adds 3 for ask and 4 for deny.",
  );
process.exitCode = await program.run(process.argv.slice(2), io);

function enter(directory: string): string {
  try {
    process.chdir(directory);
    return directory;
  } catch (error) {
    throw new UsageError(`Cannot enter ${directory} (${(error as NodeJS.ErrnoException).code}).`);
  }
}
