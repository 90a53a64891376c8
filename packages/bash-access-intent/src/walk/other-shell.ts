/** Text for a shell that is not bash is read as Bash, so that denies hold, but that reading may be wrong. */
import type { Span, Word } from "../analysis.ts";
import { display, endOf, startOf } from "../partial.ts";
import { shellName } from "../shell-name.ts";
import type { Walk } from "./context.ts";

export function reportOtherShell({ report, builtins }: Walk, span: Span, shell: string, code: Word): void {
  const text = display(code);
  // Code of which nothing is known is reported where it is run.
  if (startOf(code) + endOf(code) === "" || isPlain(text, builtins)) return;
  const name = shellName(shell);
  const why = `${name} runs it, and may read it differently from bash, the only shell that is analysed`;
  report.addUnknownCode(span, `${name}: ${text}`, why);
}

/** An operator or a redirect with its blanks, or else a piece of a word: bare, or in quotes that hide nothing. */
const PIECE =
  /[ \t]*(&&|\|\|?|[;\n])[ \t]*|([ \t]+(?:2>&1(?![^\s;|&])|[12]?>>?[ \t]*|<[ \t]*)?)|[\p{L}\p{N}_./:@%+=~-]+|'[^'\\!\n]*'(?!')|"[^"\\!\n$`]*"/guy;

/** Some shell expands a word that starts like this: `=ls`, `%self`, `@args` or `~name`. */
const EXPANDS = /^(?:[=%@]|~(?!\/|$))/;

/** The keywords and builtins of bash, zsh, ksh and fish that run code or change how later words are read. */
const SPECIAL = new Set(
  `- and autoload begin bindkey case chdir coproc disable do done elif else emulate end esac fc fi float for foreach
  function functions getln if integer nameref nextd nocorrect noglob not or prevd print r repeat sched select setenv
  setopt switch then time unsetopt until vared while zcompile zmodload zparseopts zstyle`.split(/\s+/),
);

/** Whether every common shell reads the text alike: simple commands of literal words, joined by operators. */
function isPlain(text: string, builtins: Walk["builtins"]): boolean {
  let [words, word, isPiped, end] = [[] as string[], "", false, 0];
  for (const [piece, operator, blank] of `${text}\n`.matchAll(PIECE)) {
    end += piece.length;
    if (operator === undefined && blank === undefined) {
      word += piece;
      continue;
    }
    if (word !== "") words.push(word);
    word = "";
    // A redirect before the command's name would be taken for that name.
    if (words.length === 0 && blank?.trim()) return false;
    if (operator === undefined || words.length === 0) continue;
    if (!isPlainCommand(words, isPiped, builtins)) return false;
    [words, isPiped] = [[], operator === "|"];
  }
  return end > text.length;
}

function isPlainCommand(words: readonly string[], isPiped: boolean, builtins: Walk["builtins"]): boolean {
  const [name = "", operand = ""] = words.map((word) => word.replace(/['"]/g, ""));
  if (name.includes("=") || words.some((word) => EXPANDS.test(word.replaceAll('""', "")))) return false;
  // zsh runs the last stage of a pipeline in the shell itself, and has other forms of `cd`.
  if (name === "cd") return !isPiped && words.length <= 2 && !/^[-+]/.test(operand);
  return !SPECIAL.has(name) && !builtins.has(name);
}
