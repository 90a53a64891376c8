import { expect, test } from "vitest";
import { ENTRY, scratchLog } from "../test/scratch.ts";
import { maskSecrets } from "./index.ts";

/** The secret is what stands between « and ». */
test.each([
  { args: ["--password", "«x»", "--force"] },
  { args: ["deploy", "--api-key", "«two words; it's $more»", "prod"] },
  { args: ["--token=«two words»", "prod"] },
  { argv: ["mysql", "-u", "root", "-p«abc»", "app"] },
  { command: "mysql", args: ["-p«abc»"] },
  { command: "curl", args: ["-u", "me:«abc»", "-H", "Cookie: «a=1; b=2»", "https://example.com"] },
  { args: ["config", "set", "api_key", "«abc»"] },
  { args: ["run", "-e", "DB_PASSWORD=«two words»", "postgres"] },
  { env: ["PORT=80", "DB_PASSWORD=«two words»"] },
  { env: ["DB_PASSWORD", "«abc»", "PORT", "80"] },
  {
    env: [
      { name: "DB_PASSWORD", value: "«abc»" },
      { name: "PORT", value: "80" },
    ],
  },
  { value: "«abc»", name: "db.password" },
  { put: { Name: "/prod/db/password", Value: "«abc»" } },
  { fields: [{ headerName: "X-Api-Key", headerValue: "«abc»" }] },
  {
    headers: [
      ["Authorization", "«Basic abc»"],
      ["Accept", "text/html"],
    ],
  },
  { headers: ["Accept", "text/html", "Authorization", "«Basic abc»"] },
  { form: [["password", "«abc»"]] },
  { args: '{"args":["--password","«abc»"]}' },
  // A fake secret must not hide a command.
  { args: ["sh", "-c", "TOKEN=«abc» rm -rf data"] },
  // Nor is everything after a telling word a secret.
  { args: ["--token-file", "a.txt", "--max-tokens", "100", "--password-stdin", "example.com"] },
  { args: ["--token", "--force"] },
  { args: ["--token", "$TOKEN"] },
  { args: ["grep", "token", "src"] },
  { args: ["mkdir", "-p", "out"] },
  { paths: ["token.ts", "main.ts"] },
  { name: "secrets.md", content: "How we keep them" },
])("%j, as a tool's input and as text", (marked) => {
  const [given, masked] = [/[«»]/g, /«.*?»/g].map((marks, index) =>
    JSON.parse(JSON.stringify(marked).replace(marks, index === 0 ? "" : "[redacted]")),
  );
  const { log, lines, debugFile } = scratchLog({ settings: () => ({ debugLog: true }) });
  log.review({ ...ENTRY, input: given });
  log.debug("step", given);
  const altered = JSON.stringify(marked).includes("«") ? ["input"] : undefined;
  expect(lines().map(({ input, altered }) => ({ input, altered }))).toEqual([{ input: masked, altered }]);
  expect(lines(debugFile)).toMatchObject([masked]);
  for (const indent of [0, 2])
    expect(maskSecrets(JSON.stringify(given, null, indent))).toBe(JSON.stringify(masked, null, indent));
});

test("a secret that is not a string is masked whole", () => {
  const { log, lines } = scratchLog();
  const pairs = [["Cookie", ["a=1"]], { key: "API_TOKEN", value: { text: "abc" } }];
  log.review({ ...ENTRY, input: { args: ["--password", 1234, "--port", 80], pairs } });
  expect(lines()[0].input).toEqual({
    args: ["--password", "[redacted]", "--port", 80],
    pairs: [["Cookie", "[redacted]"], { key: "[redacted]", value: "[redacted]" }],
  });
});
