/** jq and yq, whose expressions can read other files and the environment. */
import type { Word } from "../../analysis.ts";
import { display, isNumeric, unknown } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { readsListed, sourceOf, unknownCode } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import type { Facts, RowCall, Table } from "../row.ts";
import { inside, isKnown } from "../words.ts";
import { isSecretName } from "./environment.ts";
import { mentions } from "./interpreters.ts";

const ONE_VARIABLE = /(?:\$ENV|\benv)\.(\w+)|\b(?:str)?env\((\w+)\)/g;
const STRING = /"(?:[^"\\]|\\.)*"?/gs;
const FIELDS_AND_VARIABLES = /(?<![.\d])(?:\.[A-Za-z_]\w*)+|\$[a-z_]\w*/g;

/** What is left of an expression without its strings, fields and variables, and so may name a function. */
function codeOf(expression: Word): string {
  const text = isKnown(expression) ? expression : `${expression.prefix} ${expression.suffix}`;
  // A string may hold code in `\(…)`, and a quote in a comment starts no string.
  const bare =
    text.includes("\\(") || (text.includes("#") && /[\n\r]/.test(text)) ? text : text.replace(STRING, " ");
  return bare
    .replace(ONE_VARIABLE, (whole, field, argument) => (isSecretName(field ?? argument) ? whole : " "))
    .replace(FIELDS_AND_VARIABLES, " ");
}

function isWhole(expression: Word): boolean {
  return isKnown(expression) || isNumeric(expression);
}

const MAX_MODULES = 8;

/** The files that `import` and `include` load: any at all, and in particular those that the text spells out. */
function modules(call: RowCall, expression: Word): WordUse[] {
  const found = (pattern: RegExp): string[] =>
    [...display(expression).matchAll(pattern)].slice(0, MAX_MODULES).map(([, text = ""]) => text);
  const directories = [
    ".",
    ...valuesOf(call, "-L").filter(isKnown),
    ...found(/search"?\s*:[\s[]*"([^"]*)"/g),
  ];
  const files = directories
    .slice(-MAX_MODULES)
    .map((directory) => directory.replace(/^~(?=\/|$)/, () => call.home ?? "~"))
    .flatMap((directory) => found(/(?:import|include)\s*"([^"]*)"/g).map((name) => inside(directory, name)))
    .flatMap((stem) => [`${stem}.json`, `${stem}.jq`])
    .filter((file) => call.entryAt(file) === "file");
  return [...files, unknown(sourceOf(call))].map((word) => ({ word, use: "read" }));
}

function jqExpression(call: RowCall, expression: Word): Facts {
  const code = codeOf(expression);
  if (/\b(?:import|include|modulemeta)\b(?!\s*:)/.test(code)) {
    return { readOnly: false, uses: modules(call, expression) };
  }
  return { readOnly: isWhole(expression) && !/(?<![A-Za-z_])(?:env|ENV)\b(?!\s*:)/.test(code) };
}

function jq(call: RowCall): Facts {
  return has(call, "-f") ? { readOnly: false } : jqExpression(call, call.operands[0] ?? "");
}

/** How many of yq's operands come before its files: a subcommand and an expression, either of which is optional. */
function leadOf(call: RowCall): { subcommand: number; expression: number } {
  const subcommand = Number(/^(?:e|ea|eval|eval-all)$/.test(display(call.operands[0] ?? "")));
  const first = call.operands[subcommand];
  const isFile =
    has(call, "--from-file", "--expression") || (isKnown(first) && call.entryAt(first) === "file");
  return { subcommand, expression: Number(!isFile) };
}

/** Two programs are called yq. One hands its expression to jq, and the other has a language of its own. */
function yq(call: RowCall): Facts {
  const first = call.operands[leadOf(call).subcommand] ?? "";
  const isFileName = isKnown(first) && /^[\w./-]+\.\w+$/.test(first);
  const expressions = [...valuesOf(call, "--expression"), ...(isFileName ? [] : [first])];
  const asJq = expressions.map((expression) => jqExpression(call, expression));
  // This language needs no space between words, so a function's name may be part of a longer word.
  const code = expressions.map(codeOf).join(" ");
  const fromFile = has(call, "--from-file") || call.operands.some((word) => display(word).endsWith(".yq"));
  const loaded = /load|eval/.test(code) ? [...mentions(call, expressions), ...readsListed(call).uses] : [];
  return {
    readOnly: !fromFile && !/load|eval|env|system/.test(code) && asJq.every(({ readOnly }) => readOnly),
    uses: [...loaded, ...asJq.flatMap(({ uses = [] }) => uses)],
    runs: code.includes("system") ? [unknownCode(call)] : [],
  };
}

export const JQ: Table = {
  "jq gojq jaq": {
    options: `-a,--ascii-output -c,--compact-output -C,--color-output -M,--monochrome-output -e,--exit-status
      -j,--join-output -n,--null-input -r,--raw-output -R,--raw-input -s,--slurp -S,--sort-keys --raw-output0 --tab
      --seq --stream --stream-errors --unbuffered --indent= --arg=text+text --argjson=text+text --args --jsonargs
      --slurpfile=text+read --rawfile=text+read -L,--library-path=read -f,--from-file`,
    operands: (call) => {
      const files = has(call, "--args", "--jsonargs") ? "guess..." : "read...";
      return `${has(call, "-f") ? "read" : "text"} ${files}`;
    },
    readOnly: true,
    facts: jq,
    byName: { jq: { noUnsafeOptions: true } },
  },
  yq: {
    options: `[cjSyY] -C,--colors -M,--no-colors -e,--exit-status -n,--null-input -N,--no-doc -P,--prettyPrint -r
      --unwrapScalar=? --raw-output --yaml-output -o,--output-format= -p,--input-format= -I,--indent= --arg=text+text
      --from-file=read --expression= !-i,--inplace,--in-place !-s,--split-exp=?`,
    operands: (call) => {
      const { subcommand, expression } = leadOf(call);
      return `${"text ".repeat(subcommand + expression)}${has(call, "-i") ? "edit" : "read"}...`;
    },
    readOnly: true,
    facts: yq,
  },
};
