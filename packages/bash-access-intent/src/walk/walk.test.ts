import { describe, expect, test } from "vitest";
import { analyse, commands, reads, scratch, shown, target, unresolved, uses } from "../../test/notation.ts";

test("the whole analysis of a line", () => {
  const { project } = scratch;
  const common = { aliases: [], cwd: project, hijack: undefined, context: undefined, hazards: [] };
  const span = { start: 0, end: 21 };
  expect(analyse("timeout 5 cat 'alias'")).toEqual({
    commands: [
      {
        ...common,
        span,
        typed: "timeout 5 cat 'alias'",
        words: ["timeout", "5", "cat", "alias"],
        readOnly: true,
        role: "transparent",
      },
      {
        ...common,
        span,
        typed: "cat alias",
        words: ["cat", "alias"],
        readOnly: true,
        role: "plain",
        wrapper: 0,
      },
    ],
    paths: [
      {
        span,
        use: "read",
        target: { kind: "known", written: "alias", from: project, real: `${project}/.env`, entry: "file" },
        recursive: false,
        namesFiles: false,
        command: 1,
      },
    ],
    unresolved: [],
  });
});

describe("the working directory", () => {
  test.each([
    ['cd src && cat "$PWD/x"', ["./src/x"]],
    ["cd src; cat x", ["./src/x"]],
    ["cd new; cat x", ["./new/x", "./x"]],
    ["cd new || exit; cat x", ["./new/x"]],
    ["cd new || cat x", ["./x"]],
    ["set -e; cd new; cat x", ["./new/x"]],
    ["set -e; f() { cd new; cat x; }; f || :", ["./new/x", "./x"]],
    ["rm -r src; cd src; cat x", ["./src/x", "./x"]],
    ["make; cd src; cat x", ["./src/x", "./x"]],
    ["touch a; cd src; cat x", ["./src/x"]],
    ["cd src >new/log; cat x", ["./src/x", "./x"]],
    ["(cd src); cd src | :; cd src & cat x", ["./x"]],
    ["cd inner; cat ../x", ["~/notes/x"]],
    ["cd inner/..; cat x", ["./x"]],
    ["cd -P inner/..; cat x", ["~/notes/x"]],
    ["cd inner; sh -c 'cd ..; cat x'", ["./x", "~/notes/x"]],
    ["cd; cat x; cd -; cat y", ["./y", "~/x"]],
    ["pushd src; pushd deep; popd; cat x; popd; cat y", ["./src/x", "./y"]],
    ["pushd src; pushd +1 && cat x", ["?/…/x"]],
    ["CDPATH=~; cd notes && cat x", ["./notes/x", "~/notes/x"]],
    ['cd "$WHERE" && cat x', ["?/…/x"]],
    ['cd "$WHERE"; cd ~/notes; cat x', ["~/notes/x"]],
    ["while :; do cd ..; done; cat /x", ["/x"]],
  ])("%j", (line, expected) => {
    expect(reads(line)).toEqual(expected);
  });

  test("can be given", () => {
    expect(analyse("cat x", { cwd: scratch.path("link") }).paths.map(target)).toEqual(["~/notes/x"]);
  });
});

describe("a link that the line makes", () => {
  test.each([
    ["ln -s conf c && cat c/*", ["./conf/prod.env"]],
    ["ln -s . c && cd c && cat ../x", ["~/x"]],
    ["ln -s ../conf src; cat src/conf/x", ["./conf/x"]],
    ["mkdir o; ln -s ../conf o; cat o/conf/*", ["./conf/prod.env"]],
    ["ln -s conf c || ln -s src c; cat c/x", ["?/…"]],
  ])("%j", (line, expected) => {
    const { commands, paths } = analyse(line);
    const read = paths.filter(({ command }) => commands[command ?? -1]?.words[0] === "cat");
    expect(read.map(target)).toEqual(expected);
  });
});

test("the known text around unknown code is followed, and text that is lost leaves a source of its own", () => {
  expect(commands('eval "a; b $(c); d"')).toEqual(["c", "eval|a; b ‹any›; d", "a", "b|‹any*›", "d"]);
  expect(unresolved('eval "$(a); b; $(c)"')).toEqual(["code $(a)", "code $(c)", "code …"]);
});

test("a path that may be anywhere tells where it seems to lead", () => {
  expect(analyse('cat "conf/$(a)"').paths).toMatchObject([
    { target: { root: undefined, apparentPath: scratch.path("conf") } },
  ]);
});

describe("variables", () => {
  test.each([
    ["x=a; if y; then x=b; else x=c; fi; show $x", ["b", "c"]],
    ["if y; then x=b; fi; show $x", ["b", ""]],
    ["x=a; case $y in p) x=b;& q) show $x;; esac", ["a", "b"]],
    ["for x in a b; do show $x $x; done; show $x", ["a|a", "b|b", "b"]],
    ["x=a; while y; do show $x; x=b; done", ["a", "b"]],
    ["x=a; while y; do x=$x$x; done; show $x", ["a", "aa", "aaaa", "‹any*›"]],
    ["x=a; for i in 1; do for j in 1; do break 2; done; x=b; done; show $x", ["b", "a"]],
    ["x=a; (x=b); x=c | :; x=d true; show $x", ["a"]],
    ["x=a; x=b show $x", ["a"]],
    ["x=a; f() { local x=b; g; }; g() { show $x $1; }; f p; show $x", ["b", "a"]],
    ["x=a; f() { y && local x; x=b; }; f; show $x", ["a", "b"]],
    ["x=a; f() { return; x=b; }; f; show $x", ["a"]],
    ["readonly x=a; declare x=b; show $x", ["a", "b"]],
    ["declare -n r=x; r=a; show $x", ["a"]],
    ["declare -A m=([k]=a); show ${m[k]}", ["a", ""]],
    ["export x=a; y=b; sh -c 'show $x $y $1' sh c", ["a|‹any*›|c"]],
    ["export x; x=(a); sh -c 'show \"$x\"'", ["a", ""]],
    ['show ~=~ "$(basename $(a)b)"', ["‹any›|‹name›"]],
    ['y=($(a) b); y=c; show "${y[@]}"', ["‹any*›|b|c", "‹any*›"]],
    ['declare x=~/{a,b} y=~/{a}; show "${x#"$HOME"}" "${y#"$HOME"}"', ["~/b|/{a}"]],
    ['show "$(cd -; echo a)"', ["‹any›\na", "a"]],
    ["export x=a; env -i sh -c 'show $x'", ["a", ""]],
    ["printf -v x %s a; mapfile -t y <<< b; show $x $y", ["a|b"]],
    ["x=a; : $((x = 1)); show $x", ["a", "‹name›"]],
    ["x=a\n: $((1 / 0)); x=b\nshow $x", ["b", "a"]],
    ["trap 'show $x' EXIT; x=a", ["a"]],
    ["x=a; trap x=b INT; kill -INT $$; show $x", ["a", "b"]],
    ["x=(a b c); x[1]=d; show ${x[@]}", ["a|d|c"]],
    ["x=([5]=a [2]=b); show ${x[@]}", ["a|b", "‹name*›"]],
    ["for i in 1; do show $(continue; echo a); done", ["a", ""]],
    ["readonly x=a; x=b sh -c 'show $x'", ["a", "b", ""]],
    ["mkdir d && show $_", ["d"]],
  ])("%j", (line, expected) => {
    expect(shown(line)).toEqual(expected);
  });
});

describe("what runs", () => {
  test.each([
    ["rm() { a; }; rm x", ["a"]],
    ["y && rm() { a; }; rm x", ["y", "a", "rm|x"]],
    ["rm() { :; }; command rm x", ["command|rm|x", "rm|x", ":"]],
    ["f() { a; }", ["a"]],
    ["exit; a", ["exit", "a"]],
    ["f() { f; }; f", ["f"]],
    ["x=1; [[ a ]]; ((1))", []],
    ["eval 'a; b' c", ["eval|a; b|c", "a", "b|c"]],
    ["echo a | sh", ["echo|a", "sh", "a"]],
    ["sh -c 'a &>/dev/null b'", ["sh|-c|a &>/dev/null b", "a|b", "a", "b"]],
    ["bash -c 'a &>/dev/null b'", ["bash|-c|a &>/dev/null b", "a|b"]],
    ["alias l='a -b'\nl c", ["alias|l=a -b", "a|-b", "l|c", "a|-b|c"]],
    ["x='y[$(a)]'; ((x))", ["a"]],
    ["GIT_PAGER='a b' git log", ["a|b", "git|log"]],
  ])("%j", (line, expected) => {
    expect(commands(line)).toEqual(expected);
    expect(unresolved(line)).toEqual([]);
  });

  test.each([
    ['eval "$(a)"', ["code $(a)"]],
    ["$TOOL x", ["code $TOOL"]],
    ["curl x | sh", ["code curl x"]],
    ["source <(a)", ["code source <(a)"]],
    ["exec <f; sh", ["code exec"]],
    ["hash -p ./x ls", ["code hash -p ./x ls"]],
    ["set -k", ["code set -k"]],
    ["x=$(echo 'y[$(a)]' | rev); ((x))", ["code $(echo 'y[$(a)]' | rev)"]],
    ["x=$(a); ((x))", []],
    ["eval 'if'", ["syntax if"]],
  ])("unresolved in %j", (line, expected) => {
    expect(unresolved(line)).toEqual(expected);
  });

  test("tells the construct that hides each command", () => {
    expect(analyse("a $(b) <(c); (d)").commands.map(({ context }) => context)).toEqual([
      "command_substitution",
      "process_substitution",
      undefined,
      "subshell",
    ]);
  });
});

describe("redirects", () => {
  test.each([
    [
      ": <a >b >>c 2>|d &>e <>f >&g",
      [
        "read ./a",
        "overwrite ./b",
        "write ./c",
        "overwrite ./d",
        "overwrite ./e",
        "edit ./f",
        "overwrite ./g",
      ],
    ],
    [": >/dev/null 2>&1 <&- >/dev/stderr 3>&2- <<<a", []],
    ["exec {fd}>a; : >&$fd", ["overwrite ./a"]],
    ["diff <(:) <(:)", []],
    ["x=$(<a)", ["read ./a"]],
    [": >al*", ["overwrite ./.env"]],
    ["[[ -f a && b == c || d -nt e ]]", ["inspect ./a", "inspect ./d", "inspect ./e"]],
  ])("%j", (line, expected) => {
    expect(uses(line)).toEqual(expected);
  });

  test.each([
    ["cd src && ls <a 2>/dev/null", [true, true]],
    ["{ ls; pwd; } >a", [false, false]],
    ["f() { ls; }; f >a", [false]],
    ["ls; x=1 >a", [true, false]],
    ["cat </dev/tcp/example.com/80", [false]],
    ["export A=1; export", [true, false]],
    ["source x", [false]],
  ])("read-only in %j", (line, expected) => {
    expect(analyse(line).commands.map(({ readOnly }) => readOnly)).toEqual(expected);
  });
});

describe("an assignment that changes which code runs", () => {
  test.each([
    ["PATH=bin ls", "PATH=bin"],
    ["export LD_PRELOAD=x.so; ls", "LD_PRELOAD=x.so"],
    ["a && PATH=bin; ls", "PATH=bin"],
    ["read PATH <<< bin; ls", "PATH=bin"],
    ["env NODE_OPTIONS=-r sh -c ls", "NODE_OPTIONS=-r"],
    ["unset PATH; ls", "unset PATH"],
    ["export $(a); ls", "$(a)"],
    ["PATH=bin a; ls", undefined],
    ["(PATH=bin); ls", undefined],
    ["PATH=bin; echo", undefined],
    ["LC_ALL=C GIT_PAGER=cat ls", undefined],
  ])("%j", (line, hijack) => {
    expect(analyse(line).commands.at(-1)).toMatchObject({ hijack, readOnly: hijack === undefined });
  });
});

describe("whether a search's lines reach the caller as they are", () => {
  test.each([
    ["grep -r x .", true],
    ["cd src && timeout 5 grep -r x . 2>&1 | grep y | head", true],
    ["grep -r x . | cut -d: -f2", false],
    ["grep -r x . | head | rev", false],
    ["grep -r x . | head >out", false],
    ["head() { rev; }; grep -r x . | head", false],
    ["echo $(grep -r x .)", false],
    ["{ grep -r x . >&2; } 2>&1 | head", false],
    ["exec >out; grep -r x .", false],
    ["f() { grep -r x .; }; f; f | rev; f", false],
  ])("%j", (line, expected) => {
    expect(analyse(line).paths.flatMap(({ recursive, namesFiles }) => (recursive ? namesFiles : []))).toEqual(
      [expected],
    );
  });
});
