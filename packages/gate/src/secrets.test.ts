import { expect, test } from "vitest";
import { scratch } from "../../../testkit/index.ts";
import { openGate } from "./index.ts";

const KEY_LINE = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcw";
const VARIABLES = {
  SERVICE_TOKEN: "t0k.en+(1)-long",
  DB_PASSWORD: "postgres",
  SIGNING_KEY: `-----BEGIN KEY-----\n${KEY_LINE}\n-----END KEY-----`,
  DATABASE_URL: "postgres://app:Zq81-plenty@db/shop",
  TOKENIZERS_PARALLELISM: "false",
  CLOUD_CREDENTIALS: "/dev/null",
  EDITOR: "long-editor-name",
};

async function setUp(config = { maskSecrets: true }, variables = VARIABLES) {
  const world = scratch({ config });
  const gate = await openGate({ cwd: world.project, home: world.home, env: { ...world.env, ...variables } });
  const { git } = world;
  return { gate, git };
}

test.each([
  ["Bearer t0k.en+(1)-long, t0kXen+(1)-long", "Bearer [redacted], t0kXen+(1)-long"],
  ["DB_PASSWORD=postgres", "DB_PASSWORD=[redacted]"],
  ["  DB_PASSWORD: 'postgres',", "  DB_PASSWORD: '[redacted]',"],
  ["image: postgres", "image: postgres"],
  [JSON.stringify({ key: VARIABLES.SIGNING_KEY }), '{"key":"[redacted]"}'],
  [`2:${KEY_LINE}`, "2:[redacted]"],
  [VARIABLES.DATABASE_URL, "postgres://app:[redacted]@db/shop"],
  [
    "TOKENIZERS_PARALLELISM=false >/dev/null long-editor-name",
    "TOKENIZERS_PARALLELISM=false >/dev/null long-editor-name",
  ],
])("%j is shown as %j", async (text, expected) => {
  expect((await setUp()).gate.createSecretMask()(text)).toEqual(expected);
});

test("the credentials of git's remotes are masked, also those added later or by the user's own config", async () => {
  const { gate, git } = await setUp({ maskSecrets: true }, {});
  expect(gate.createSecretMask()).toBeUndefined();
  git("init", "-q");
  git("remote", "add", "a", "https://dev:hunter2@a.example/r");
  git("remote", "add", "b", "https://0123456789abcdef0123456789@b.example/r");
  git("remote", "add", "c", "ssh://git@c.example/r");
  git("remote", "add", "d", "https://d.example/r");
  git("config", "--global", "url.https://x:Rewritten-99@d.example/.insteadOf", "https://d.example/");
  const urls = ["a", "b", "c", "d"].map((name) =>
    gate.createSecretMask()(git("remote", "get-url", name).trim()),
  );
  expect(urls).toEqual([
    "https://dev:[redacted]@a.example/r",
    "https://[redacted]@b.example/r",
    "ssh://git@c.example/r",
    "https://x:[redacted]@d.example/r",
  ]);
});

test.each([
  ["a file that the user's config includes", "~/.gitconfig"],
  ["a file that the repository's config includes", ".git/config"],
  ["the file that GIT_CONFIG_GLOBAL names", undefined],
])("a token in %s is masked", async (_where, including) => {
  const world = scratch({ config: { maskSecrets: true } });
  world.git("init", "-q");
  const file = world.write(
    "~/private",
    '[url "https://x:Rewritten-99@d.example/"]\ninsteadOf = https://d.example/\n',
  );
  if (including) world.git("config", "--file", world.path(including), "include.path", file);
  const env = including ? world.env : { ...world.env, GIT_CONFIG_GLOBAL: file };
  const gate = await openGate({ cwd: world.project, home: world.home, env });
  expect(gate.createSecretMask()?.("https://x:Rewritten-99@d.example/r")).toBe(
    "https://x:[redacted]@d.example/r",
  );
});

test("nothing is masked unless the config says so", async () => {
  expect((await setUp({})).gate.createSecretMask()).toBeUndefined();
});
