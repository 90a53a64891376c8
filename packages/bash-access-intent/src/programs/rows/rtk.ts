/** rtk runs a command and shortens its output. Most of its subcommands are the name of that command. */
import { joinWords } from "../../partial.ts";
import { script } from "../facts.ts";
import { type Facts, type Row, type RowCall, type Table, UNKNOWN } from "../row.ts";
import { runs, wrapper } from "./wrappers.ts";

/** The programs that rtk runs with the same arguments. */
const PASSED_ON =
  /^(?:git|gh|ls|tree|wc|cargo|go|golangci-lint|npm|npx|pnpm|bun|tsc|pytest|ruff|mypy|pip|docker|kubectl|curl)$/;

function passesOn({ operands: [name] }: RowCall): boolean {
  return typeof name === "string" && PASSED_ON.test(name);
}

/** rtk's search is recursive whether or not it is told to be. */
function search(call: RowCall): Facts {
  return { runs: [{ kind: "command", words: ["grep", "-r", ...call.args] }] };
}

const THROUGH_SHELL: Row = {
  ordered: true,
  facts: (call) => ({ runs: [script(joinWords(call.operands, " "))] }),
};

export const RTK: Table = {
  rtk: {
    options: "-v,--verbose -u,--ultra-compact",
    help: "--help --version",
    reshapesOutput: true,
    subcommands: {
      proxy: wrapper("transparent", ""),
      "test err summary": THROUGH_SHELL,
      grep: { anyWords: true, restPathless: true, readOnly: true, facts: search },
      read: { options: "-l,--level= -m,--max-lines= -n,--line-numbers", operands: "read...", readOnly: true },
      "env init config gain": UNKNOWN,
      "*": {
        ...wrapper("transparent", ""),
        readOnly: passesOn,
        facts: (call) => runs(call, passesOn(call) ? "transparent" : "wrapper"),
      },
    },
  },
};
