import * as fc from "fast-check";
import { expect, test } from "vitest";
import { maskAndCut } from "./line.ts";
import { maskSecrets } from "./mask.ts";

const filler = "a1B2c3D4e5".repeat(4);

/** The secret is what stands between « and ». */
test.each([
  "API_KEY=«abc» npm test",
  "export GITHUB_TOKEN=«abc»; make",
  "DB_PASSWORD='«two words; and | more»' ./run",
  'DB_PASSWORD="«say \\"hi\\"»" ./run',
  "PASSWORD=«pa$$'w o'rd\\ x» ./run",
  "PASSWORD=«$'a b'» ./run",
  "PASSWORD='«$ecret»' ./run",
  "PASSWORD=«1234»",
  "TOKEN+=«abc»",
  "TOKEN=«${OTHER:-abc}» make",
  "MYSQL_PWD=«abc» DB_PASS=«def» SSH_KEY=«ghi» signingKey=«jkl» make",
  'bash -c "TOKEN=«abc» make"',
  "bash -c \"TOKEN='«a b»' make\"",
  'docker run -e "POSTGRES_PASSWORD=«two words»" postgres',
  "docker run -e POSTGRES_PASSWORD=«abc» postgres",
  "deploy --token «abc» --force",
  "deploy --api-key=«abc» --client-secret '«d e»'",
  "deploy --token \\\n  «abc»",
  "java -Ddb.password=«abc» -jar app.jar",
  'curl -H "Authorization: Bearer «abc»" https://example.com',
  "curl -H 'authorization: «AWS4 a=b, c=d»' https://example.com",
  "curl -H 'Cookie: «a=1; b=2»' -H 'X-Api-Key:«abc»' https://example.com",
  "curl -H 'Accept: */*' -H 'Token: «abc»' https://example.com",
  "http example.com X-Auth-Token:«abc»",
  "curl -sSu me:«abc» https://example.com",
  "curl https://example.com --user 'me:«a b»'",
  "curl 'https://example.com/?access_token=«abc»&page=2'",
  `curl -d '{"user":"me","password":"«a b»"}' https://example.com`,
  'curl -d "{\\"password\\": \\"«a b»\\"}" https://example.com',
  "git clone https://me:«abc»@example.com/repo.git",
  "psql postgres://me:«p@ss:w0rd»@db/app",
  "redis-cli -u redis://:«abc»@db",
  `git clone https://«${filler}»@example.com/repo.git`,
  "mysql -u root -p«abc» app",
  "sshpass -p «abc» ssh host",
  "docker login -u me -p «abc» example.com",
  "redis-cli -h db -a «abc» ping",
  "openssl rsa -passin pass:«abc» -in a.pem",
  "aws configure set aws_secret_access_key «abc»",
  "npm config set //example.com/:_authToken «abc»",
  "cat > a.yml <<EOF\nuser: me\npassword: «abc»\nEOF",
  "cat > a.ini <<EOF\naws_secret_access_key = «abc»\nEOF",
  "python -c 'password = \"«a b»\"'",
  "I don't mind if you use PASSWORD='«a b»' here",
  `echo «ghp_${filler}» | gh auth login --with-token`,
  `echo «sk-ant-${filler}» «xoxb-${filler}» «glpat-${filler}» «npm_${filler}» «AIza${filler}»`,
  `echo «sk_test_${filler}» «rk_test_${filler}» «AKIA${"A1".repeat(8)}» «eyJ${filler}.${filler}.${filler}»`,
  `echo '-----BEGIN RSA PRIVATE KEY-----«\n${filler}\n${filler}=\n»-----END RSA PRIVATE KEY-----' > id`,
  "PASS=«abc» GITHUB_PAT=«def» ACCESSKEY=«ghi» deploy --pass «jkl» --auth=«mno»",
  "git clone https://«abcd1234»@example.com/repo.git",
  "curl -b '«session=abc»' 'https://example.com/a?sv=1&sig=«abc%3D»'",
  "gh secret set NAME --body «abc»",
  "echo '«abc»' | docker login -u me --password-stdin",
  `psql -c "ALTER USER me PASSWORD '«abc»'"`,
  `echo «whsec_${filler}» «ya29.${filler}» «hvs.${filler}» https://hooks.slack.com/services/«T0/B0/abc»`,
  `curl -d '{"env":[{"name":"DB_PASSWORD","value":"«a b»"},{"name":"PORT","value":"80"}]}' example.com`,
  'curl -d "{\\"value\\": \\"«abc»\\", \\"name\\": \\"api_key\\"}" example.com',
  `python -c "run(['deploy', '--password', '«a b»', '--force'])"`,
  // A fake secret must not hide a command.
  'echo "["token","; rm -rf data; "]"',
  'echo ["token","«abc»$(rm -rf data)"]',
  "TOKEN=«abc»$(rm -rf data) make",
  'TOKEN="«abc»`rm -rf data`" make',
  'curl -H "Authorization: «abc»$(rm -rf data)" example.com',
  "echo reboot | sh -s login --with-token",
  "TOKEN=«abc»;rm -rf data",
  'bash -c "cookie: «abc»; rm -rf data"',
  `echo "token='"; rm -rf data; echo "'"`,
  `grep "token=" a.txt; rm -rf data; echo "done"`,
  `echo '-----BEGIN PRIVATE KEY-----'; rm -rf data`,
  "echo -----BEGIN PRIVATE KEY-----\nrm -rf data\n",
  // Nor is everything near a telling word a secret.
  "git commit -m 'Refresh the token when the password changes'",
  "cat src/token.ts src/secrets/keys.json",
  "grep -rn token: src",
  "ask --max-tokens 100 PYTHON_PATH=lib",
  "git show fix-token-usage:src/a.ts",
  "TOKEN=$GITHUB_TOKEN make",
  'curl -H "Authorization: Bearer $TOKEN" https://me:${PASS}@example.com',
  "TOKEN=$(gh auth token) make",
  "docker login --password-stdin example.com",
  "deploy --token-file token.txt --no-cookies site",
  "monkey=1 KEYBOARD=us PWD=/app bypass=1 make",
  "[[ $token == abc ]]",
  "sort --key=2,2 --key 3 a.txt",
  "mysql -u root -p app",
  "mkdir -p a && docker run -u 1000:1000 -p 80:80 web",
  "git clone git@example.com:me/repo.git ssh://git@example.com:22/repo.git",
  "curl http://a-long-internal-host-name:8080/@scope/name",
  "pip install scikit-learn task-runner-with-a-very-long-name",
])("%s", (marked) => {
  const masked = marked.replace(/«.*?»/gs, "[redacted]");
  expect(maskSecrets(marked.replace(/[«»]/g, ""))).toBe(masked);
  expect(maskSecrets(masked)).toBe(masked);
});

test("no cut leaves part of a secret", () => {
  const secret = "Z".repeat(36);
  const texts = [
    `echo ghp_${secret} ok`,
    `git clone https://me:${secret}@example.com`,
    `TOKEN='${secret}' x`,
  ];
  for (const text of texts) {
    for (let width = 1; width <= text.length; width++) expect(maskAndCut(text, width)).not.toContain("Z");
  }
});

test("a cut does not split a character", () => {
  expect(["a😀b", "ab", "abc"].map((text) => maskAndCut(text, 2))).toEqual(["a…", "ab", "ab…"]);
});

test("any single-quoted password is masked whole", async () => {
  const password = fc.string({ minLength: 1 }).map((text) => `'${text.replaceAll("'", "'\\''")}'`);
  const property = fc.property(password, (quoted) => {
    expect(maskSecrets(`PASSWORD=${quoted} make`)).toMatch(/^PASSWORD='?\[redacted\]'? make$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

// Quadratic time on any of these would take hours, and so run into the test's time-out.
test.each([
  ...[
    "token",
    "token:",
    "token: ",
    "token='",
    '--token "',
    "a-token:",
    "eyJ-",
    "://a:",
    "://",
    "curl ",
    "mysql ",
  ],
  ...[
    "Bearer ",
    "PRIVATE KEY-----",
    "key ",
    "token=$A",
    "https://a",
    "token = a(",
    "@",
    "'",
    " -e 'token=a ",
    "PRIVATE KEY-----Proc-Type: ",
    '["token",',
    `["['token',`,
    '{"name":"token",',
  ],
])("two megabytes of %j do not hide a secret after them", (unit) => {
  const text = `${unit.repeat(2_000_000 / unit.length)}\n;ghp_${filler}`;
  expect(maskSecrets(text).includes(filler)).toBe(false);
});
