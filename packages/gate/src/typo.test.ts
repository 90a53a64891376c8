import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { likelyTypo, openGate } from "./index.ts";

const CART = "packages/shop/src/cart.ts";
const FILES = [
  ...[CART, "packages/shop/src/index.ts", "packages/admin/src/index.ts", "packages/shop/dist/src/cart.ts"],
  ...["node_modules/shop/src/cart.ts", "node_modules/shop/src/till.ts", "lib/main.js", "README.md"],
  ...[
    "conf/prod.env",
    "vault/keys/list.txt",
    "notes/private/diary.md",
    "vault/lib/util.js",
    "web/lib/util.js",
  ],
  ...["~/other/README.md", "~/other/lib/main.js", "~/other/shop/src/cart.ts", "~/other/docs/away.md"],
];
const permission = {
  "*": "allow",
  external_directory: "deny",
  path: { "*.env": "deny", vault: "deny", "~/.ssh/*": "deny" },
  read: { "*": "allow", "notes/*": "deny" },
};

async function project(files: readonly string[]) {
  const world = scratch({
    config: { permission },
    files: Object.fromEntries(files.map((name) => [name, ""])),
    links: { "app/docs": "~/other/docs", "app/conf/current": "../../conf/prod.env", "app/app": "." },
  });
  const gate = await openGate({ cwd: world.project, home: world.home, env: world.env });
  return async (toolName: string, text: string) =>
    likelyTypo(
      await gate.assess({ toolName, input: toolName === "bash" ? { command: text } : { path: text } }),
    );
}

test.each([
  ["the wrong root", "read", "/workspace/packages/shop/src/cart.ts", CART],
  ["a dropped start", "read", "~/shop/src/cart.ts", CART],
  ["a dropped middle", "read", "~/packages/shop/cart.ts", CART],
  ["every directory dropped", "read", "~/cart.ts", CART],
  ["a doubled name", "read", "~/packages/shop/shop/src/cart.ts", CART],
  ["one dropped and one doubled", "bash", "cat ~/shop/src/src/cart.ts", CART],
  ["the closer of two files", "read", "~/admin/index.ts", "packages/admin/src/index.ts"],
  ["a directory", "ls", "~/shop/src", "packages/shop/src"],
  ["a new file", "write", "~/shop/src/new.ts", "packages/shop/src/new.ts"],
  ["a named dependency", "read", "~/node_modules/shop/till.ts", "node_modules/shop/src/till.ts"],
  ["the same path in another project", "read", "~/other/lib/main.js", "lib/main.js"],
  ["a file whose only rival is denied", "read", "~/lib/util.js", "web/lib/util.js"],

  ["two equally likely files", "read", "~/src/index.ts", undefined],
  ["only the name, in an unrelated place", "read", "/opt/tool/cart.ts", undefined],
  ["only the name of a file that exists", "read", "~/other/README.md", undefined],
  ["a shorter path that exists", "read", "~/other/shop/src/cart.ts", undefined],
  ["a dependency", "read", "~/shop/src/till.ts", undefined],
  ["a file in a denied directory", "read", "~/keys/list.txt", undefined],
  ["a file that the read tool is denied", "read", "~/private/diary.md", undefined],
  ["a link to a denied file", "read", "~/conf/current", undefined],
  ["a link out of the project", "read", "~/docs/away.md", undefined],
  ["a path that is denied by name", "read", "~/.ssh/README.md", undefined],
])("%s: %s %s", async (_, tool, text, meant) => {
  expect(await (await project(FILES))(tool, text)).toBe(meant);
});

test("in a large project the search follows the typed names first, and then gives up", async () => {
  const others = Array.from({ length: 1200 }, (_, index) => `packages/p${index}/src/index.ts`);
  const meant = await project([...others, CART, "packages/p1/deep/down/far.ts"]);
  expect([await meant("read", "~/shop/src/cart.ts"), await meant("read", "~/far.ts")]).toEqual([
    CART,
    undefined,
  ]);
});
