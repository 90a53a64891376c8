import type { Word } from "../../analysis.ts";
import { display, joinWords, unknown } from "../../partial.ts";
import type { Inner } from "../behaviour.ts";
import { MAX_WORDS, nonEmptyLines, runsFor, script, sourceOf, unknownCode, usedAs } from "../facts.ts";
import { has, lastValue, mayAddWords } from "../options.ts";
import { EXACT, type Facts, type RowCall, type Table } from "../row.ts";
import { isKnown, several, substitute } from "../words.ts";

function unknownInput(call: RowCall): Word {
  const { stdin } = call;
  if (stdin?.kind === "unknown") return unknown(stdin.source);
  return unknown(stdin?.kind === "text" ? display(stdin.text).trim() : sourceOf(call));
}

/** The arguments that arrive on standard input. */
function itemsOf(call: RowCall, byLine: boolean): readonly Word[] {
  const lines = has(call, "-a") ? undefined : nonEmptyLines(call.stdin);
  const delimiter = lastValue(call, "-d");
  const otherwise =
    (delimiter !== undefined && delimiter !== "\\n" && delimiter !== "\n") ||
    (has(call, "-0") && call.stdin?.kind === "text");
  if (!lines || otherwise) return [unknownInput(call)];
  if (delimiter !== undefined || has(call, "-0")) return lines;
  return lines.flatMap((line): Word[] => {
    if (!isKnown(line)) return [line];
    if (/["'\\]/.test(line)) return [unknown(line)];
    return byLine ? [line.trimStart()] : (line.match(/\S+/g) ?? []);
  });
}

function batches(call: RowCall, items: readonly Word[]): (readonly Word[])[] {
  const many = items.map(several);
  const size = has(call, "-L", "-l") ? 1 : Number(lastValue(call, "-n"));
  if (!(size >= 1) || many.length <= size || many.length * call.args.length > MAX_WORDS) return [many];
  const each = Array.from({ length: Math.ceil(many.length / size) }, (_, at) =>
    many.slice(at * size, (at + 1) * size),
  );
  // With -L, the number of words in a batch is unknown, so one batch of all the items is added.
  return has(call, "-L", "-l") ? [many, ...each] : each;
}

function xargs(call: RowCall): Facts {
  const command = call.operands.length > 0 ? call.operands : ["echo"];
  const placeholder = lastValue(call, "-I", "-i", "-J") ?? (has(call, "-i") ? "{}" : undefined);
  const items = itemsOf(call, placeholder !== undefined);
  const runs: Inner[] =
    isKnown(placeholder) && placeholder !== ""
      ? runsFor(call, items.length > 0 ? items : [""], (item) =>
          command.map((word) => substitute(word, placeholder, item)),
        )
      : batches(call, items).map((batch) => ({
          kind: "command",
          words: [...command, ...batch],
          detached: true,
        }));
  const own = call.args.slice(0, call.args.length - call.operands.length);
  const uncertain =
    call.unlisted || own.some(mayAddWords) || (placeholder !== undefined && !isKnown(placeholder));
  return { role: "wrapper", readOnly: !uncertain, runs: uncertain ? [...runs, unknownCode(call)] : runs };
}

/** GNU parallel hands its command to a shell, with each argument quoted. */
function parallel(call: RowCall): Facts {
  const at = call.operands.findIndex((word) => isKnown(word) && word.startsWith(":::"));
  const command = at < 0 ? call.operands : call.operands.slice(0, at);
  const rest = at < 0 ? [] : call.operands.slice(at + 1);
  const fromFiles =
    call.operands[at] === "::::" || rest.some((word) => isKnown(word) && word.startsWith(":::"));
  const items = at < 0 ? itemsOf(call, true) : fromFiles ? [unknown(sourceOf(call))] : rest;
  const uses = call.operands[at] === "::::" ? usedAs(rest, "read") : [];
  const text = joinWords(command, " ");
  if (call.unlisted || !isKnown(text) || /\{[^}]/.test(text))
    return { role: "wrapper", uses, runs: [unknownCode(call)] };
  if (text === "") return { role: "wrapper", uses, runs: items.map((item) => script(item)) };
  const filled = text.includes("{}") ? text.replaceAll("{}", '"$@"') : `${text} "$@"`;
  return { role: "wrapper", uses, runs: [{ ...script(filled, ["sh", ...items]), detached: true }] };
}

export const XARGS: Table = {
  "xargs gxargs": {
    options: `[prtxo] -0,--null --no-run-if-empty --verbose --exit -a,--arg-file=read -d,--delimiter= -E= -e,--eof=? -I= -J=
      -i,--replace=? -L= -l,--max-lines=? -n,--max-args= -P,--max-procs= -s,--max-chars= -R= -S=`,
    ordered: true,
    operands: "text...",
    restPathless: true,
    readOnly: true,
    facts: xargs,
    byName: { xargs: EXACT },
  },
  "parallel rust-parallel rush": {
    options: `[kuvXm] -0,--null --keep-order --bar --progress --eta --tag --line-buffer --will-cite -j,--jobs,-P= -n,-N,--max-args=
      --halt= --timeout= -a,--arg-file=read --joblog=overwrite`,
    ordered: true,
    restPathless: true,
    facts: parallel,
    byName: { parallel: EXACT },
  },
};
