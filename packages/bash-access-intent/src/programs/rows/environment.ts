/** Programs that can print the environment, which commonly holds credentials. */
import type { Word } from "../../analysis.ts";
import { display } from "../../partial.ts";
import { has, valuesOf } from "../options.ts";
import { INERT, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";

/** Whether the name of a variable suggests that it holds a credential. */
export function isSecretName(name: Word): boolean {
  return (
    !isKnown(name) ||
    /SECRET|TOKEN|PASS|CREDENTIAL|PRIVATE|COOKIE|KEY|AUTH(?!OR|_SOCK)|_PWD|(?:^|_)(?:PAT|DSN)$|(?:DATABASE|DB|REDIS|MONGO\w*)_UR[IL]/i.test(
      name,
    )
  );
}

/** Whether the words without a dash, as in `ps aux`, lack the `e` that prints each process's environment. */
function hasPlainLetters({ operands }: RowCall): boolean {
  const texts = operands.map((word) => (isKnown(word) ? word : word.numeric ? "0" : "e"));
  let isValue = false;
  return texts.every((text) => {
    const isPlain = isValue || /^(?:[\d,]+|[acfhjlmrsuvwxHST]*[kopOU]?)$/.test(text);
    isValue = !isValue && /[kopOU]$/.test(text);
    return isPlain;
  });
}

/** If procps cannot read its options in the standard way, it reads them as BSD's, where `-e` is that `e`. */
function mayBeReadAsBsd(call: RowCall): boolean {
  const standard = ["-e", "-w", "-H", "--sort", "--forest", "--no-headers"];
  const format = has(call, "-o") ? ["-o"] : ["-f", "-F", "-l", "-L"];
  const isStandard = (name = ""): boolean => standard.includes(name) || format.includes(name);
  return call.operands.length > 0 || !call.options.every(({ option }) => isStandard(option.names[0]));
}

function listsOnlyProcesses(call: RowCall): boolean {
  const lettersInValue = valuesOf(call, "-u", "-U", "-p", "-g", "-G", "-t", "-C").some(
    (word) => !call.args.includes(word) && /e/.test(display(word)),
  );
  if (lettersInValue || call.args.some((word) => /\benv/.test(display(word)))) return false;
  return hasPlainLetters(call) && !(has(call, "-e") && mayBeReadAsBsd(call));
}

export const ENVIRONMENT: Table = {
  printenv: {
    ...INERT,
    options: "-0,--null",
    readOnly: ({ operands }) => operands.length > 0 && !operands.some(isSecretName),
  },
  ps: {
    ...INERT,
    options: `[aAcdefFHjlLmMrTvwx] -o,--format= -O= -p,--pid= --ppid= -u,--user= -U= -g= -G= -t= -C= --sort= --forest
      --no-headers,--no-heading --cols,--width= !-E`,
    readOnly: listsOnlyProcesses,
  },
};
