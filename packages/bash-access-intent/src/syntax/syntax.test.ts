import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyse, commands, unresolved, uses } from "../../test/notation.ts";
import { loadGrammar } from "./grammar.ts";
import { NODE_KINDS } from "./parse-outline.ts";

describe("commands are found", () => {
  test.each([
    ["a && b || c; d & e | f |& g", ["a", "b", "c", "d", "e", "f", "g"]],
    ["a &&\n\n b |\n c", ["a", "b", "c"]],
    ["if a; then b; elif c; then d; else e; fi", ["a", "b", "c", "d", "e"]],
    ["if (a) then { b; } fi", ["a", "b"]],
    ["while a; do b; done; until c\ndo d\ndone", ["a", "b", "c", "d"]],
    ["for ((i = $(a); ; )); do b; done", ["a", "b"]],
    ["case $(a) in x | $(b)) c ;& (y) d ;;& *) e\nesac", ["a", "b", "c", "d", "e"]],
    ["case x in esac; a", ["a"]],
    ["! { a; } | b; coproc c; coproc N { d; }", ["a", "b", "c", "d"]],
    ["for x in 1; { a; } >f; b", ["a", "b"]],
    ["f() while a; do b; done; f", ["a", "b"]],
    ["f() for x in 1; { a; }\nf; b", ["a", "b"]],
    ["time; !\na", ["time", "a"]],
    ["time -p a | time b", ["time", "a", "time|b", "b"]],
    ["[[ $(a) < x && y =~ (p|$(b)) ]]; (( $(c) << 1 ))", ["a", "b", "c"]],
    ["((a) ); : $((b) )", ["a", "b", ":|‹any*›"]],
    ["x=$(a) y=(`b`) z[$(c)]=1", ["a", "b", "c"]],
    ["a >f b 2>&1 c", ["a|b|c"]],
    ["a\\\nb &\\\n& c", ["ab", "c"]],
    ["a # b \\\nc#d", ["a", "c#d"]],
    ["a\r\nb", ["a\r", "b"]],
    ["a if then } ]] !", ["a|if|then|}|]]|!"]],
    ["'if' x; iffy; {a", ["if|x", "iffy", "{a"]],
    ["a `b \\`c\\``", ["c", "b|‹any*›", "a|‹any*›"]],
    ["a <<E 2>&1 | b\n$(c) `d` \\$(no)\nE\ne", ["c", "d", "a", "b", "e"]],
    ["a <<'E' <<-F; b\n$(no)\nE\n\t$(c)\n\tF\nd", ["c", "a", "b", "d"]],
    ["a <<E\nx\\\nE\nno\nE\\\n\nb", ["a", "b"]],
    ["x=$(a <<E\n)\nE); b", ["a", "b"]],
    ["x=$(a <<E)\n'\nE\nb", ["a", "b"]],
    ["x=; y=\"${x:-'$(a)'}\" z=${x:-'$(no)'}", ["a"]],
  ])("%j", (line, expected) => {
    expect(commands(line)).toEqual(expected);
    expect(unresolved(line)).toEqual([]);
  });
});

test("a redirect belongs to its own command, not to the list before it", () => {
  const { commands } = analyse("ls && ls | sort >out");
  expect(commands.map(({ readOnly }) => readOnly)).toEqual([true, true, false]);
  expect(uses("cd src && { :; } >out")).toEqual(["inspect ./src", "overwrite ./src/out"]);
});

test("spans are offsets into the string, and carried text has the span of its carrier", () => {
  const line = "echo 😀é; X=1 ls >out; sh -c 'a; b'";
  expect(analyse(line).commands.map(({ span, typed }) => [line.slice(span.start, span.end), typed])).toEqual([
    ["echo 😀é", "echo 😀é"],
    ["X=1 ls >out", "ls"],
    ["sh -c 'a; b'", "sh -c 'a; b'"],
    ["sh -c 'a; b'", "a"],
    ["sh -c 'a; b'", "b"],
  ]);
});

describe("invalid text is reported, and so are the commands around it", () => {
  test.each([
    ["a; b 'c", ["a", "b|c"]],
    ["a; fi; b", ["a", "b"]],
    ["if a; then b", ["a", "b"]],
    ["a ) b", ["a", "b"]],
    ["a | | b", ["a", "b"]],
    ["a &&", ["a"]],
    ["a ;; b", ["a", "b"]],
    ["(a) b", ["a", "b"]],
    ["a >; b", ["a", "b"]],
    ["a; [[ x; b", ["a", "b"]],
    ["a; x=$(b", ["a", "b"]],
    ["a; x=${ b; }", ["a"]],
    ["a\0; b", ["a\0", "b"]],
  ])("%j", (line, expected) => {
    expect(commands(line)).toEqual(expected);
    expect(analyse(line).unresolved.map(({ kind }) => kind)).toEqual(["syntax"]);
  });
});

test("every kind of node in the grammar is either lowered or read by the lexer", async () => {
  const readByLexer = {
    simple:
      "command_name variable_assignment variable_assignments subscript array declaration_command unset_command",
    words:
      "concatenation string string_content raw_string ansi_c_string translated_string number brace_expression",
    expansions:
      "simple_expansion expansion special_variable_name command_substitution process_substitution regex",
    arithmetic:
      "arithmetic_expansion unary_expression binary_expression ternary_expression postfix_expression",
    redirects:
      "file_descriptor herestring_redirect heredoc_redirect heredoc_start heredoc_body heredoc_content heredoc_end",
    keywords:
      "negated_command c_style_for_statement test_command test_operator parenthesized_expression comment",
  };
  const { language } = await loadGrammar();
  const kinds = language?.types.filter(
    (_, id) => language.nodeTypeIsNamed(id) && language.nodeTypeIsVisible(id),
  );
  const handled = ["program", ...NODE_KINDS.keys(), ...Object.values(readByLexer).join(" ").split(" ")];
  expect([...new Set(kinds)].sort()).toEqual(handled.sort());
});

test("arbitrary text never breaks the analysis", async () => {
  const syntax = fc.constantFrom(
    ..."$(){}[]<>|&;'\"`\\#!=*~@%/:-, \n",
    "a",
    "cd ",
    "eval ",
    "<<a",
    "in ",
    "case ",
  );
  const texts = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.string({ unit: syntax, maxLength: 30, size: "max" }),
  );
  const failures = (await fc.sample(texts, { seed: 1, numRuns: 4000 })).filter((text) => {
    const analysis = analyse(text);
    const isInText = [...analysis.commands, ...analysis.paths].every(({ span }) => span.end <= text.length);
    return !isInText || analysis.unresolved.some(({ why }) => why.startsWith("the analysis failed"));
  });
  expect(failures).toEqual([]);
});

test("a form that bash's parser and its expansion read differently is reported", () => {
  expect(analyse('echo "${a=$${b}}"').unresolved.map(({ why }) => why)).toEqual([
    "bash reads $${ in two ways inside ${…}",
  ]);
  expect(analyse('echo "$${b}" "${a=$$}"').unresolved).toEqual([]);
});
