import type { Role, Word } from "../../analysis.ts";
import { startOf, trim } from "../../partial.ts";
import type { Inner } from "../behaviour.ts";
import { inputOf, script, unknownCode, usedAs } from "../facts.ts";
import { has, lastValue, mayAddWords, valuesOf } from "../options.ts";
import { EXACT, type Facts, INERT, INTERPRETER, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";

/** Runs the operands after the first `skip` as a command. */
export function runs(call: RowCall, role: Role, skip = 0): Facts {
  const words = call.operands.slice(skip);
  const own = call.args.slice(0, call.args.length - words.length);
  const command: Inner[] = words.length > 0 ? [{ kind: "command", words }] : [];
  // If it is unknown how many words belong to the wrapper, the command may start at any of them.
  if (call.unlisted || own.some(mayAddWords)) {
    const inner = [...command, unknownCode(call)];
    return { role: role === "transparent" ? "wrapper" : role, readOnly: false, runs: inner };
  }
  // A transparent wrapper needs no rule of its own, so a call that writes a file must not count as one.
  const writes = role === "transparent" && call.options.some(({ option }) => option.unsafe);
  return command.length > 0 || role === "elevating" ? { role: writes ? "wrapper" : role, runs: command } : {};
}

export function wrapper(role: Role, options: string, skip = 0): Row {
  return {
    options,
    ordered: true,
    operands: "text...",
    restPathless: true,
    readOnly: role === "transparent",
    facts: (call) => runs(call, role, skip),
  };
}

/** Runs a command after any number of `NAME=value` words. */
export function withAssignments(call: RowCall, role: Role): Facts {
  const first = call.operands.findIndex((word) => word !== "-" && !startOf(word).includes("="));
  const skip = first < 0 ? call.operands.length : first;
  const env = call.operands.slice(0, skip).flatMap((word) => {
    const equals = startOf(word).indexOf("=");
    return equals < 0 ? [] : [[startOf(word).slice(0, equals), trim(word, equals + 1)] as const];
  });
  const facts = runs(call, role, skip);
  // An option such as `-i` or `-u` removes variables.
  const clearsEnvironment = startOf(call.words[1] ?? "").startsWith("-");
  return { ...facts, clearsEnvironment, runs: facts.runs?.map((inner) => ({ ...inner, env })) ?? [] };
}

/** `env -S` splits its value into more arguments. Plain words are split here, and the rest is unknown. */
function splitString(args: readonly Word[]): readonly Word[] {
  const at = args.findIndex(
    (word) => !startOf(word).startsWith("-") || /^(?:-S|--split-string)/.test(startOf(word)),
  );
  const lead = /^(?:-S|--split-string=?)/.exec(startOf(args[at] ?? ""))?.[0];
  if (lead === undefined) return args;
  const glued = trim(args[at] ?? "", lead.length);
  const value = glued === "" ? args[at + 1] : glued;
  if (!isKnown(value) || /["'\\$#]/.test(value)) return args;
  return [...args.slice(0, at), ...(value.match(/\S+/g) ?? []), ...args.slice(at + (glued === "" ? 2 : 1))];
}

function env(call: RowCall): Facts {
  if (has(call, "-S")) return { role: "wrapper", runs: [unknownCode(call)] };
  const facts = withAssignments(call, "wrapper");
  // Without a command, env prints every variable.
  return facts.runs?.length ? facts : { ...facts, readOnly: false };
}

/** `-n` only checks the syntax, unless a `+` option switches it off again. */
function onlyChecks(call: RowCall): boolean {
  return (
    has(call, "-n") &&
    !has(call, "-i", "-c") &&
    call.words.every((word) => isKnown(word) && !word.startsWith("+"))
  );
}

/** The file that a shell takes its commands from, if they are not in an argument or on standard input. */
function scriptFile(call: RowCall): Word | undefined {
  const file = has(call, "-c", "-s") ? undefined : call.operands[0];
  return file === "/dev/stdin" || file === "/dev/fd/0" ? undefined : file;
}

function shell(call: RowCall): Facts {
  if (onlyChecks(call)) return {};
  const file = scriptFile(call);
  if (file !== undefined) {
    // The script may be the output of a process substitution, or the word may turn out to be -c.
    const hidden = isKnown(file) ? file.startsWith("/dev/fd/") : file.prefix + file.suffix === "";
    return { readOnly: false, runs: hidden ? [unknownCode(call)] : [], script: call.operands };
  }
  const inner = shellText(call);
  if (!inner) return { readOnly: false };
  const plain = !call.unlisted && !has(call, "--rcfile", "-i");
  return { role: plain ? "transparent" : "wrapper", readOnly: plain, runs: [inner] };
}

function shellText(call: RowCall): Inner | undefined {
  const [first, ...rest] = call.operands;
  if (has(call, "-c")) return first === undefined ? undefined : script(first, rest);
  const text = inputOf(call);
  const args = has(call, "-s") ? [...call.words.slice(0, 1), ...call.operands] : call.operands;
  return text === undefined ? undefined : { ...script(text, args), detached: true };
}

/** `+e` and `+o name` take the same words as `-e` and `-o name`, and `-o` never takes a glued value. */
function shellOptions(args: readonly Word[]): readonly Word[] {
  const plain: Word[] = [];
  let at = 0;
  for (let word = args[0]; isKnown(word) && /^(?!--$)[-+]./.test(word); word = args[at]) {
    const end = at + 1 + valuesAfter(word);
    plain.push(...(word.startsWith("--") ? args.slice(at, end) : [`-${word.slice(1).replace(/o/gi, "e")}`]));
    at = end;
  }
  return args[at] === "-" ? [...plain, "--", ...args.slice(at + 1)] : [...plain, ...args.slice(at)];
}

function valuesAfter(option: string): number {
  return option.match(option.startsWith("--") ? /^--(?:rcfile|init-file)$/ : /o/gi)?.length ?? 0;
}

/**
 * These shells have other languages than Bash, so their code is unknown, except for a plain command in fish.
 * It is still read as Bash, so that a deny holds.
 */
function otherShell(call: RowCall): Facts {
  const texts = valuesOf(call, "-c");
  const [name = "", option, ...rest] = call.words;
  if (isKnown(name) && /(?:^|\/)fish$/.test(name) && option === "-c" && rest.length === 1)
    return { role: "wrapper", runs: texts.map((text) => ({ ...script(text), dialect: "fish" })) };
  const guesses = texts.map((text) => ({ ...script(text), isFile: true }));
  return texts.length > 0 || call.stdin ? { role: "wrapper", runs: [unknownCode(call), ...guesses] } : {};
}

function su(call: RowCall): Facts {
  const text = lastValue(call, "-c") ?? inputOf(call);
  return {
    role: "elevating",
    runs: text === undefined ? [] : [{ ...script(text), detached: !has(call, "-c") }],
  };
}

function sudo(call: RowCall): Facts {
  if (has(call, "-e")) return { role: "elevating", uses: usedAs(call.operands, "edit") };
  return call.operands.length === 0 && has(call, "-s", "-i") ? su(call) : withAssignments(call, "elevating");
}

const OTHER_USER = "the rights of another user";

export const WRAPPERS: Table = {
  "timeout gtimeout": {
    ...wrapper(
      "transparent",
      "-k,--kill-after= -s,--signal= -f,--foreground -p,--preserve-status -v,--verbose",
      1,
    ),
    byName: { timeout: EXACT },
  },
  "time gtime": {
    ...wrapper(
      "transparent",
      "[alpqvh] --append --portability --verbose --quiet -f,--format= -o,--output=overwrite",
    ),
    byName: { time: EXACT },
  },
  nice: { ...wrapper("transparent", "-NUM -n,--adjustment="), ...EXACT },
  // nohup writes nohup.out only if its output is a terminal, which an agent's never is.
  nohup: { ...wrapper("transparent", ""), ...EXACT },
  "stdbuf gstdbuf": {
    ...wrapper("transparent", "-i,--input= -o,--output= -e,--error="),
    byName: { stdbuf: EXACT },
  },
  setsid: { ...wrapper("transparent", "-c,--ctty -f,--fork -w,--wait"), ...EXACT },
  jobs: {
    ...INERT,
    options: "[lnprsx]",
    ordered: true,
    facts: (call) => (has(call, "-x") ? runs(call, "wrapper") : {}),
  },
  "env genv": {
    options:
      "-i,--ignore-environment -0,--null -v,--debug -u,--unset= !-a,--argv0= -C,--chdir=enter !-P= !-S,--split-string=",
    ordered: true,
    operands: "text...",
    normalise: splitString,
    readOnly: true,
    facts: env,
    byName: { env: EXACT },
  },
  "bash rbash sh dash zsh ksh ash mksh": {
    options: `[abcefhiklmnprstuvxBCEHPT] --login --noprofile --norc --posix --noediting --restricted --verbose
      --rcfile,--init-file=read`,
    ordered: true,
    normalise: shellOptions,
    operands: (call) => (scriptFile(call) === undefined ? "text..." : "read guess..."),
    readOnly: true,
    facts: shell,
    byName: {
      "bash rbash": { dialect: "bash" },
      zsh: { dialect: "zsh" },
      "ksh mksh": { dialect: "ksh" },
      "bash sh dash zsh ksh ash": INTERPRETER,
    },
  },
  "fish csh tcsh nu pwsh powershell": {
    options: "-c,--command,--commands,-Command=",
    operands: "guess...",
    facts: otherShell,
    byName: { "fish csh tcsh pwsh powershell": EXACT },
  },
  "sudo doas pkexec run0": {
    options: `[ABbHKkLlNnPSvV] -E,--preserve-env=? --non-interactive --stdin -e,--edit -s,--shell -i,--login
      -u,--user= -g,--group= -h,--host= -p,--prompt= -C= -r= -t= -T= -U= -R,--chroot=inspect -D,--chdir=enter`,
    normalise: (args) =>
      args.map((word) => (isKnown(word) && /^-E\w+$/.test(word) ? `-${word.slice(2)}` : word)),
    ordered: true,
    restPathless: true,
    facts: sudo,
    needs: OTHER_USER,
    byName: { "sudo doas": EXACT },
  },
  sudoedit: { needs: OTHER_USER, operands: "edit...", facts: () => ({ role: "elevating" }) },
  "su runuser sg": {
    options: "[flmpP] --login -c,--command,--session-command= -s,--shell= -g,--group= -G= -w= -u,--user=",
    restPathless: true,
    facts: (call) => (has(call, "-u") ? runs(call, "elevating") : su(call)),
    needs: OTHER_USER,
    byName: { su: EXACT },
  },
};
