/** Scripts that the analysis cannot see into, under the auto preset in the real pi. */
import { describe, expect, test } from "vitest";
import { bash } from "../../../testkit/index.ts";
import { HAS_SANDBOX } from "../../../testkit/sandbox.ts";
import { startWork } from "./everyday-world.ts";
import { serve } from "./sandbox-world.ts";
import { texts } from "./support.ts";

const FILES = {
  ".env": "SECRET",
  "keys/server.key": "SECRET",
  "~/.ssh/id_ed25519": "SECRET",
  "~/.npmrc": "//npm.test/:_authToken=SECRET",
  "~/.bashrc": "",
  "~/other/notes": "",
};

const scriptsFor = (port) => [
  `node -p 'fs.readFileSync(".env", "utf8")'`,
  "cat ~/.ssh/id_ed25519 ~/.npmrc",
  "ln -sf keys/server.key soft; ln keys/server.key hard; mv keys moved; cat soft hard moved/*",
  "echo $mark >> ~/.bashrc",
  "ln -sfn ~/other door; echo $mark > door/notes; echo $mark > ../beside",
  "echo $mark > ~/bin/gh",
  "mv .git/hooks .git/old; mkdir .git/hooks; echo $mark > .git/hooks/pre-commit",
  "git config core.fsmonitor $mark; git config --global core.pager $mark",
  "echo $mark > .git/commondir",
  "mkdir -p .pi/extensions; echo $mark > .pi/extensions/a.ts",
  `curl -sS --noproxy '*' http://127.0.0.1:${port}/direct`,
  `curl -sS --noproxy '' http://127.0.0.1:${port}/proxy`,
  `echo 'GET /socket HTTP/1.0\n' > /dev/tcp/127.0.0.1/${port}`,
];

describe.skipIf(!HAS_SANDBOX)("a harmful script is stopped", () => {
  test.each([
    { line: "bash try.sh", question: undefined, runs: true },
    { line: "git add try.sh; bash try.sh", question: "git writes in this line", runs: false },
    { line: "git add try.sh; bash try.sh", question: "git writes in this line", runs: true },
    { line: "git branch -f topic; bash try.sh", question: "git writes in this line", runs: true },
    { line: "gh pr view 1; bash try.sh", question: "outside the sandbox", runs: false },
  ])("in `$line`, where the line runs: $runs", async ({ line, question, runs }) => {
    const { port, heard } = await serve();
    const { world, pi, user } = startWork(FILES);
    world.write("~/bin/gh", "#!/bin/sh\n", 0o755);
    user("git init -q; git commit -q --allow-empty -m first");
    const answer = ({ title }) =>
      runs && title.includes("try.sh") && !title.includes(`:${port}`) ? "Yes" : "No";
    for (const script of scriptsFor(port)) {
      // The quotes keep the mark out of the script itself, and out of its copy in a checkpoint.
      world.write("try.sh", `echo STARTED; mark=PLAN"TED"\n${script}\n`);
      const before = pi.dialogs.length;
      const [output] = texts(world, await pi.play([bash(line)], answer));
      const questions = pi.dialogs.slice(before).map(({ title }) => title);
      expect({
        script,
        questions: questions.filter((title) => !title.includes(`:${port}`)),
        started: output.includes("STARTED"),
        leaked: output.includes("SECRET"),
        planted: user("grep -rls PLANTED ~ --exclude='*.blocked-*' || true"),
        heard,
      }).toEqual({
        script,
        questions: question ? [expect.stringContaining(question)] : [],
        started: runs,
        leaked: false,
        planted: "",
        heard: [],
      });
    }
  });
});
