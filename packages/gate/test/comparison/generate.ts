/** Random scripts. They write only to one fixed file, and every loop in them ends. */
import * as fc from "fast-check";

type Text = fc.Arbitrary<string>;

const one = (...texts: string[]): Text => fc.constantFrom(...texts);

/** A template whose holes are filled at random. */
function form(texts: TemplateStringsArray, ...holes: Text[]): Text {
  return fc.tuple(...holes).map((values) => String.raw({ raw: texts }, ...values));
}

const some = (text: Text, separator: string, maxLength: number): Text =>
  fc.array(text, { minLength: 1, maxLength }).map((texts) => texts.join(separator));

const name = one("x", "y", "z");
const directory = one(
  "src",
  "src/deep",
  "docs",
  "..",
  "link",
  "inner",
  "code",
  "inner/..",
  "nowhere",
  "~/project",
  "-",
  "conf",
);
const file = one(
  "README.md",
  ".env",
  "a.ts",
  "src/a.ts",
  "../README.md",
  "todo.txt",
  "alias",
  "*.ts",
  "*/*.md",
  ".e*",
  "*",
  "c.ts",
);
const literal = fc.oneof(
  file,
  one(
    "a",
    "b:c",
    "'a b'",
    '" a  b "',
    "''",
    "a\\ b",
    "src/",
    "/",
    "1",
    "{a,b}",
    "{1..3}",
    "{a,{b,c}d}",
    "{a}",
    "~",
    "~/",
    "=~",
  ),
  one(
    "$'a\\tb'",
    "$'\\x61\\101'",
    '"\\$\\a"',
    "'*'",
    "[a-c]",
    "[!a]*",
    "?",
    "\\\n",
    "$",
    "#",
    "a#",
    "{,a}",
    "::",
    "'\\'",
  ),
);
const pattern = one(
  "*/",
  "/*",
  ".*",
  "*.",
  "a",
  "?",
  "[a-r]",
  "*",
  "'*'",
  "src",
  ".ts",
  "",
  "[[:alpha:]]",
  '"$y"',
  "$y",
);

const { script } = fc.letrec<Record<"script" | "command" | "simple" | "word" | "expansion", string>>(
  (tie) => {
    const [script, command, simple, word, expansion] = (
      ["script", "command", "simple", "word", "expansion"] as const
    ).map((key) => tie(key));
    const words = some(word, " ", 3);
    const status = one("true", "false", "[ -d src ]", "[ -d deep ]", '[ -n "$x" ]');
    const shallow = { depthSize: "small", maxDepth: 3 } as const;
    return {
      expansion: fc.oneof(
        shallow,
        {
          weight: 4,
          arbitrary: one(
            "$x",
            "$y",
            "${z}",
            "$1",
            "$2",
            "$@",
            "$*",
            "${x[@]}",
            "${y[*]}",
            "${x[1]}",
            "$PWD",
            "${x[-1]}",
          ),
        },
        form`\${${one("x", "y", "1", "@", "x[@]")}${one("#", "##", "%", "%%")}${pattern}}`,
        form`\${${name}${one("/", "//", "/#", "/%")}${pattern}/${one("", "b", "$y", "../")}}`,
        form`\${${one("x", "y", "@", "x[@]")}${one(":1", ":0:2", ": -2", ":1:1", "^^", ",")}}`,
        form`\${${name}${one(":-", "-", ":+", "+", ":=", "=")}${word}}`,
        form`$(${one("echo", "dirname", "basename", "printf %s", "echo -n")} ${word})`,
        form`$( ${simple}; ${one("pwd", "echo $x", "pwd -P")})`,
      ),
      word: some(
        fc.oneof(shallow, { weight: 2, arbitrary: literal }, expansion, form`"${expansion}"`),
        "",
        2,
      ).map((text) => (/^(?:#|\\\n)/.test(text) ? `a${text}` : text)),
      simple: fc.oneof(
        { weight: 4, arbitrary: form`probe ${words}` },
        { weight: 3, arbitrary: form`cat ${fc.oneof(file, word)}` },
        {
          weight: 4,
          arbitrary: form`${one("", "", "", "export ", "local ", "declare ")}${name}${one("=", "=", "+=")}${word}`,
        },
        { weight: 3, arbitrary: form`${one("cd", "cd", "cd -P", "pushd")} ${directory}` },
        form`${name}${one("=", "+=")}(${words})`,
        form`${name}[${one("0", "1", "3")}]=${word}`,
        form`${name}=${word} ${one("f", "probe $x", "eval 'probe $x'", "bash -c 'probe $x $y'")}`,
        form`set -- ${words}`,
        form`f ${words}`,
        form`${one("", "IFS=: ", "IFS= ")}read ${one("x", "-r x y", "-ra x")} <<< ${word}`,
        form`cat <${file}`,
        form`echo ${word} ${one(">", ">>")} ~/project/docs/guide.md`,
        one(
          "shift",
          "popd",
          "unset x",
          "unset -f f",
          "IFS=:",
          "IFS=/",
          "unset IFS",
          "break",
          "continue",
          "return",
          "exit",
          "export x",
        ),
        one(
          "set -e",
          "set -f",
          "shopt -s dotglob",
          "shopt -s nullglob",
          "readonly y",
          "set -a",
          "shopt -s lastpipe",
          "shopt -s globstar",
        ),
      ),
      command: fc.oneof(
        shallow,
        { weight: 9, arbitrary: simple },
        form`${fc.oneof(status, simple)} ${one("&&", "||", "|")} ${command}`,
        form`${simple} && ${simple} || ${simple}`,
        form`if ${fc.oneof(status, simple)}; then ${script}; else ${script}; fi`,
        form`for ${name} in ${words}; do ${script}; done`,
        form`for ((i${name} = 0; k++ < 3; )); do ${script}; done`,
        form`printf '%s\\n' ${words} | while read -r ${name}; do ${script}; done`,
        form`case ${word} in a*) ${script} ${one(";;", ";&", ";;&")} *) ${script};; esac`,
        form`( ${script} )`,
        form`{ ${script}; } ${one("", "2>&1", "<README.md", ">/dev/null")}`,
        form`f() { ${script}; }`,
        fc
          .tuple(one("eval", "bash -c"), script)
          .map(([runner, text]) => `${runner} '${text.replaceAll("'", "'\\''")}'`),
      ),
      script: some(command, "; ", 3),
    };
  },
);

const ENDING = 'probe "$x" "${y[@]}" "$@"; cat README.md';

export const SCRIPTS: Text =
  form`x=${literal}; y=${literal}; z=; ${some(script, "\n", 3)}\n${one(ENDING)}`.filter(
    (text) => text.length < 400,
  );

const FRAGMENTS = [
  ...[
    "probe a",
    "probe b",
    "\nprobe c\n",
    "; probe d;",
    " ",
    " ",
    "\n",
    "\n",
    ";",
    "&&",
    "||",
    "|",
    "'",
    '"',
    "`",
    "\\",
    "\\\n",
    "#",
    "$",
    "a",
  ],
  ...[
    "$(",
    "(",
    ")",
    ")",
    "${x",
    "${x:-",
    "${x#",
    "${x/",
    "}",
    "{ ",
    "; }",
    "$((",
    "((",
    "))",
    "$[",
    "[",
    "]",
    "$'",
    '$"',
    "<(",
    "=(",
    "x=",
    "\t",
    "\r",
  ],
  ...[
    "<<E",
    "<<-E",
    "<<'E'",
    "\nE\n",
    "\nE",
    "<<<",
    " 2>&1 ",
    "[[ ",
    " ]]",
    " =~ ",
    "case a in ",
    "a)",
    ";;",
    " esac",
    "if ",
    "; then ",
    "; fi",
    "! ",
    "@(",
    ",",
  ],
  ...["$(probe e)", "`probe f`", '"$(probe g)"', "time ", "for x in a; do ", "; done", ": ", ": "],
];

/** Pieces of syntax in any order. Most are invalid, and the rest are where parsers disagree. */
export const SOUP: Text = fc
  .array(one(...FRAGMENTS), { minLength: 2, maxLength: 12, size: "max" })
  .map((texts) => texts.join(""));
