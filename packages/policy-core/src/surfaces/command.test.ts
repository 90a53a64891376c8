import { describe, expect, test } from "vitest";
import { findings, gap, policyOf, run } from "../../test/build.ts";
import { type Action, type CommandAccess, decide, type Word } from "../index.ts";

type Rules = Record<string, Action>;
type Row = [rules: Rules, command: CommandAccess, ...expected: string[]];

/** Enough rules to bring in the index. They are out of order, and match nothing here. */
const PADDING: Rules = Object.fromEntries(
  Array.from({ length: 40 }, (_, n) => [`${"zdm"[n % 3]}${40 - n}`, "allow"]),
);

function table(name: string, rows: Row[]) {
  const named = rows.map(([rules, command, ...expected]) => ({
    text: command.typed,
    rules,
    command,
    expected,
  }));
  describe(name, () => {
    test.each(named)("$text under $rules", ({ rules, command, expected }) => {
      // A wrapper never comes without the command that it runs.
      const judged = (bash: Rules) =>
        findings(policyOf({ bash }), [command, run("inner")])
          .slice(0, -1)
          .map((text) => text.replace(" bash ", " "));
      expect(judged(rules)).toEqual(expected);
      expect(judged({ ...rules, ...PADDING })).toEqual(expected);
    });
  });
}

const alias = (text: string, other: string) => run(text, { aliases: [other.split(" ")] });
const inside = (outer: string, inner: string | Word[], rest = {}) =>
  run(inner, { wrappers: [run(outer)], ...rest });
const X = gap("$X");
const ASKS = "ask unresolved *";

table("spellings", [
  [{ "*": "allow", "rm *": "deny" }, run("rm x", { typed: "\\rm x" }), "deny rm *"],
  [{ 'echo "a b"': "allow" }, run(["echo", "a b"], { typed: 'echo "a b"' }), 'allow echo "a b"'],
  [{ "ls *": "allow" }, run(["ls /../evil"], { typed: "'ls /../evil'" }), "ask *"],
  [{ '"a b" c': "allow" }, run(["a b", "c"], { typed: "a\\ b c" }), 'allow "a b" c'],
  [{ "~/bin/make *": "allow" }, run("/home/dev/bin/make all"), "allow ~/bin/make *"],
  [
    { "$HOME/bin/make *": "allow" },
    run("/opt/bin/make", { typed: "$HOME/bin/make" }),
    "allow $HOME/bin/make *",
  ],
]);

table("aliases", [
  [{ "*": "allow", "rm *": "deny" }, alias("/bin/rm x", "rm x"), "deny rm *"],
  [{ "ls *": "allow" }, alias("./ls src", "ls src"), "ask *"],
  [{ "*": "deny", "./gradlew *": "allow" }, alias("./gradlew build", "gradlew build"), "allow ./gradlew *"],
  [{ "git *": "deny", "git -C * log": "allow" }, alias("git -C a log", "git log"), "allow git -C * log"],
  [{ "git push *": "ask", "git -C *": "allow" }, alias("git -C a push", "git push"), "ask git push *"],
  [{ "git push *": "ask", "git -C a *": "allow" }, alias("git -C a push", "git push"), "ask git push *"],
  [
    { "git push *": "ask", "git -C a push *": "allow" },
    alias("git -C a push", "git push"),
    "allow git -C a push *",
  ],
  [{ "git -C a push *": "allow", "git push *": "ask" }, alias("git -C a push", "git push"), "ask git push *"],
  [
    { "git push *": "deny", "git -C a push *": "allow" },
    alias("git -C a push", "git push"),
    "deny git push *",
  ],
  [{ "/bin/rm *": "deny", "rm *": "ask" }, alias("/bin/rm x", "rm x"), "deny /bin/rm *"],
  [{ "/bin/rm *": "ask", "rm *": "ask" }, alias("/bin/rm x", "rm x"), "ask /bin/rm *"],
  [{ "ls *": "ask", "@read-only": "allow" }, { ...alias("/bin/ls a", "ls a"), readOnly: true }, "ask ls *"],
  [
    { "*": "allow", "rm /srv/db*": "deny" },
    run("rm db", { absolute: ["rm", "/srv/db"] }),
    "deny rm /srv/db*",
  ],
  [{ "*": "allow", "rm /*": "deny" }, run("rm db", { absolute: ["rm", "/srv/db"] }), "allow *"],
  [{ "cat /srv/*": "ask", "cat *": "allow" }, run("cat db", { absolute: ["cat", "/srv/db"] }), "allow cat *"],
  [{ "rm *": "deny" }, { ...alias("/bin/rm db", "rm db"), absolute: ["/bin/rm", "/srv/db"] }, "deny rm *"],
  [{ "rm /srv/b": "ask", "rm a": "allow" }, run("rm a", { absolute: ["rm", "/srv/b"] }), "allow rm a"],
  [{ "rm /srv/*": "allow" }, run("rm db", { absolute: ["rm", "/srv/db"] }), "ask *"],
]);

table("@read-only", [
  [{ "@read-only": "allow" }, run("git log", { readOnly: true }), "allow @read-only"],
  [{ "@read-only": "allow" }, run("@read-only"), "ask *"],
  [{ "@read-only": "allow", "git *": "deny" }, run("git log", { readOnly: true }), "deny git *"],
  [{ "@read-only": "allow" }, run("git log", { readOnly: true, hijack: "PAGER=x" }), "ask *"],
]);

const hijacked = (hijack: string) => run("npm test", { hijack });
table("hijacks", [
  [{ "npm *": "allow" }, hijacked("PATH=./bin"), "ask *"],
  [{ "*test": "allow" }, hijacked("PATH=./bin"), "ask *"],
  [{ "*": "allow", "npm *": "allow" }, hijacked("PATH=./bin"), "allow *"],
  [{ "npm *": "deny", "npm test": "allow" }, hijacked("PATH=./bin"), "deny npm *"],
  [{ "*": "allow", "PATH=*": "deny" }, hijacked("PATH=./bin"), "deny PATH=*"],
  [{ "PATH=./bin npm *": "allow" }, hijacked("PATH=./bin"), "allow PATH=./bin npm *"],
  [{ "PATH=./bin npm *": "allow" }, hijacked("PATH=./evil"), "ask *"],
  [{ "PATH=* npm *": "allow" }, hijacked("PATH=./bin LD_PRELOAD=x"), "ask *"],
  [{ "PATH=* npm *": "allow" }, hijacked("PATH=./bin LD_PRELOAD+=x"), "ask *"],
  [{ "* npm test": "allow" }, hijacked("source env.sh"), "ask *"],
  [
    { "env PATH=./bin npm test": "allow" },
    inside("env PATH=./bin npm test", "npm test", { hijack: "PATH=./bin" }),
    "allow env PATH=./bin npm test",
  ],
  [
    { "env * npm test": "allow" },
    inside("env PATH=./bin npm test", "npm test", { hijack: "PATH=./bin" }),
    "ask *",
  ],
]);

const timeout = run("timeout 5 make", { role: "transparent" });
const sudo = run("sudo ls", { role: "elevating" });
const UNNAMED = "ask <indirection-bash-wrapper>";
table("wrappers", [
  [{}, timeout],
  [{ "*": "deny" }, timeout],
  [{ "timeout *": "allow" }, timeout],
  [{ "timeout *": "deny" }, timeout, "deny timeout *"],
  [{ "timeout *": "ask" }, { ...alias("/bin/timeout 5", "timeout 5"), role: "transparent" }, "ask timeout *"],
  [{}, { ...timeout, hijack: "PATH=." }, "ask *"],
  [{}, run("xargs grep", { role: "wrapper" }), "ask *"],
  [{ "xargs *": "allow" }, inside("xargs grep x", "grep x"), "ask *"],
  [{ "xargs grep *": "allow" }, inside("xargs grep x", "grep x"), "allow xargs grep *"],
  [
    { "xargs grep -l *": "allow" },
    inside("xargs grep -l x", "grep -l x", { typed: "\\grep -l x" }),
    "allow xargs grep -l *",
  ],
  [{ "sh -c 'ls*'": "allow" }, inside("sh -c 'ls -l'", "ls -l"), "allow sh -c 'ls*'"],
  [{ "xargs wc": "allow" }, inside("xargs wc", "wc a.txt"), "allow xargs wc"],
  [{ "xargs grep*": "allow" }, inside("xargs grep x", "grep x"), "allow xargs grep*"],
  [{ "xargs grep *": "allow" }, run("grep x"), "ask *"],
  [{ "* grep *": "allow" }, inside("xargs grep x", "grep x"), "ask *"],
  [{ "bash -c *": "allow" }, inside("bash -c bash", "bash"), "ask *"],
  [{ "xargs grep *": "allow", "grep *": "deny" }, inside("xargs grep x", "grep x"), "deny grep *"],
  [
    { "find * -exec wc {} +": "allow" },
    inside("find . -exec wc {} +", "wc {}"),
    "allow find * -exec wc {} +",
  ],
  [{ "find * -exec wc *": "allow" }, inside("find . -exec wc {} ; -exec rm {} ;", "rm {}"), "ask *"],
  [{ "sh -c '*; git log'": "allow" }, inside("sh -c 'git push; git log'", "git push"), "ask *"],
  [
    { "sh -c '*; git log'": "allow" },
    inside("sh -c 'git push; git log'", "git log"),
    "allow sh -c '*; git log'",
  ],
  [{ "*": "allow" }, sudo, UNNAMED],
  [{ "* ls": "allow" }, sudo, UNNAMED],
  [{ "*": "deny" }, sudo, "deny *"],
  [{ "sudo ls": "allow" }, sudo, "allow sudo ls"],
  [{ "sudo*": "allow" }, sudo, "allow sudo*"],
]);

const PUSH: Rules = { "*": "allow", "git push *": "deny" };
const elsewhere = (...words: Word[]) => run(["git", "-C", "a", ...words], { aliases: [["git", ...words]] });
table("words that are only known at run time", [
  [{ "*": "allow" }, run([X, "x"]), "allow *"],
  [PUSH, run(["git", "commit", "-m", gap("$(date)")]), "allow *"],
  [PUSH, run(["git", X]), "allow *", ASKS],
  [PUSH, run([X, gap("$Y"), X]), "allow *", ASKS, ASKS],
  [PUSH, run(["git", "push", X]), "deny git push *"],
  [PUSH, elsewhere(X), "allow *", ASKS],
  [PUSH, elsewhere("log", X), "allow *"],
  [{ ...PUSH, "git push origin *": "allow" }, run(["git", "push", "origin", X]), "allow git push origin *"],
  [{ "git push -f": "ask", "git -C a push *": "allow" }, elsewhere("push", X), "allow git -C a push *"],
  [{ "*": "deny", "git -C a *": "allow" }, elsewhere(X), "allow git -C a *"],
  [{ "*": "ask", "echo *": "allow" }, run(["echo", gap("$X", { splits: true })]), "allow echo *"],
  [{ "*": "ask", "cat $*": "allow" }, run(["cat", X]), "allow cat $*", ASKS],
  [{ "*": "ask", "git push *": "ask" }, run(["git", X]), "ask *"],
  [{ "*": "ask", "git push *": "deny" }, run(["git", X]), "ask *", ASKS],
  [{ "git push *": "deny", "git *": "ask" }, run(["git", X]), "ask git *"],
  [{ "*": "deny", "git *": "allow", "git push *": "ask" }, run(["git", X]), "allow git *", ASKS],
  [{ "*": "deny", "git $*": "ask" }, run(["git", X]), "ask git $*", ASKS],
  [{ "*": "ask", "kill $X": "allow" }, run(["kill", X]), "allow kill $X"],
  [
    { "*": "ask", "kill $X *": "allow", "kill a": "ask" },
    run(["kill", X, gap("$Y")]),
    "allow kill $X *",
    ASKS,
    ASKS,
  ],
  [{ "kill 1": "deny", "kill $X": "allow" }, run(["kill", X]), "allow kill $X", ASKS],
  [{ "cat *.pem": "deny", "@read-only": "allow" }, run(["cat", X], { readOnly: true }), "allow @read-only"],
  [{ ...PUSH, "@read-only": "allow" }, run(["git", X]), "allow *", ASKS],
  [{ ...PUSH, "git *": "allow" }, run(["git", X], { hijack: "PATH=." }), "allow *", ASKS],
  [{ ...PUSH, "*git *": "allow" }, run(["git", X], { hijack: "PATH=." }), "allow *", ASKS],
  [{ ...PUSH, "PATH=. git *": "allow" }, run(["git", X], { hijack: "PATH=." }), "allow PATH=. git *"],
  [{ "*": "ask", "xargs wc *": "allow" }, inside("xargs wc", ["wc", X]), "allow xargs wc *"],
]);

test("a transparent wrapper with nothing inside it is judged itself", () => {
  expect(findings(policyOf({ bash: "deny" }), [timeout, { kind: "skill", name: "x" }])).toEqual([
    "deny bash *",
    "ask skill *",
  ]);
});

test("a grant is held to the same spelling as a rule", () => {
  const granted = (pattern: string, command: CommandAccess) =>
    decide(policyOf(), [command], [{ surface: "bash", pattern }]).action;
  expect([granted("npm *", run("npm test")), granted("sudo *", sudo)]).toEqual(["allow", "allow"]);
  expect([
    granted("npm *", hijacked("PATH=.")),
    granted("*", sudo),
    granted("rm *", alias("./rm", "rm")),
  ]).toEqual(["ask", "ask", "ask"]);
});

test.each<[CommandAccess, string | undefined]>([
  [run("rm x"), undefined],
  [run(["rm", "a b"], { typed: 'rm "a b"' }), undefined],
  [run(["rm", gap("ls")], { typed: "rm" }), undefined],
  [run("rm x", { typed: "$tool x" }), "runs as rm x"],
  [run(["rm", "x".repeat(300)], { typed: "rm *" }), `runs as rm ${"x".repeat(197)}…`],
  [alias("/bin/rm x", "rm x"), "the same as rm x"],
  [
    run("rm x", { hijack: "PATH=." }),
    "PATH=. changes which code runs, so the program's allow rules do not apply",
  ],
  [sudo, "it runs as another user, and no rule names it"],
  [run([X, "x"]), 'its value is only known at run time, and may match the rule "rm *" (ask) on bash'],
])("a finding says what the rule alone does not: %#", (command, note) => {
  expect(decide(policyOf({ bash: { "*": "allow", "rm *": "ask" } }), [command]).findings.at(-1)?.note).toBe(
    note,
  );
});
