/** The bash tool that can run a call in the sandbox. All else about a call, from its time-out to its output, is pi's. */
import * as agent from "@earendil-works/pi-coding-agent";
import type { ContainedCall, ShellProcess } from "@pi-permissions/gate";
import { bashWithCwd, provideBash } from "@pi-permissions/pi-bash-cwd";
import { EXTENSION_ID } from "../common/names.ts";

export type Prepare = (shell: ShellProcess, signal: AbortSignal | undefined) => Promise<ContainedCall>;

/** `prepareFor` returns nothing for a call that is to run outside. The result says whether pi uses this tool. */
export function provideContainedBash(
  pi: agent.ExtensionAPI,
  cwd: string,
  access: object,
  prepareFor: (input: object) => Prepare | undefined,
): () => boolean {
  const tool = bashWithCwd(pi, cwd, {
    arguments: { access },
    operationsFor(input, shellPath) {
      const prepare = prepareFor(input);
      return prepare && containedOperations(prepare, shellPath);
    },
  });
  return provideBash(pi, { ...tool, executionMode: "sequential" });
}

function containedOperations(prepare: Prepare, shellPath: string | undefined): agent.BashOperations {
  return {
    async exec(command, cwd, options) {
      const { shell, args } = agent.getShellConfig(shellPath);
      const { signal, env } = options;
      const call = await prepare({ argv: [shell, ...args, command], cwd, env }, signal).catch((error) => {
        // pi knows an abort by this message.
        throw new Error(signal?.aborted ? "aborted" : `[${EXTENSION_ID}] Nothing was run. ${error.message}`);
      });
      const onData = (output: Buffer): void => {
        call.record(output);
        options.onData(output);
      };
      let result: { exitCode: number | null } | undefined;
      try {
        // This shell runs outside, so it is not the user's, which may be a script or may read files as it starts.
        const local = agent.createLocalBashOperations({ shellPath: "/bin/sh" });
        result = await local.exec(call.command, cwd, { ...options, env: call.env, onData });
        return result;
      } finally {
        for (const note of await call.finish(result?.exitCode))
          options.onData(Buffer.from(`\n[${EXTENSION_ID}] ${note}\n`));
      }
    },
  };
}
