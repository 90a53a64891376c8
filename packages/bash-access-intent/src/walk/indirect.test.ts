import { expect, test } from "vitest";
import { analyse, uses } from "../../test/notation.ts";
import { display } from "../partial.ts";

/** The aliases of the line's last command. A word with a gap is shown in angle brackets. */
function aliases(line: string): string[] {
  return (analyse(line).commands.at(-1)?.aliases ?? []).map((words) =>
    words.map((word) => (typeof word === "string" ? word : `<${display(word)}>`)).join(" "),
  );
}

test.each([
  ["terraform -chdir=infra destroy -auto-approve", ["terraform destroy -auto-approve"]],
  ["helm -n prod uninstall web", ["helm uninstall web"]],
  ["pulumi -C infra destroy", ["pulumi destroy"]],
  ["aws s3 --profile prod rb s3://b", ["aws s3 rb s3://b"]],
  [
    "gcloud --project p sql -q instances delete db",
    ["gcloud sql -q instances delete db", "gcloud sql instances delete db"],
  ],
  ["cargo +nightly publish", ["cargo publish"]],
  ["kubectl delete -n prod ns web", ["kubectl delete ns web"]],
  ["systemctl --user stop web", ["systemctl stop web"]],
  ["apt-get -y purge web", ["apt-get purge web"]],
  ["make -C app V=1 build deploy", ["make build V=1", "make deploy V=1"]],
  ["tool --env prod wipe", ["tool prod wipe", "tool wipe"]],
  ["tool --env=prod -f ./a.yml wipe", ["tool wipe"]],
  ["tool db --url x://y wipe", ["tool db wipe"]],
  ["tool list --all", []],
  ["grep -r wipe src", []],
])("options before the action: %s", (line, expected) => {
  expect(aliases(line)).toEqual(expected);
});

test("an action that can be read in too many ways is unknown", () => {
  expect(aliases(`tool ${"-a b ".repeat(200)}wipe`).at(-1)).toBe("tool <the options of tool>");
});

test.each([
  "pnpm wipe db",
  "yarn wipe db",
  "yarn run wipe db",
  "yarn workspace api wipe db",
  "yarn workspaces foreach -A exec wipe db",
  "bun run wipe db",
  "bun x wipe db",
  "npm exec -- wipe db",
  "npx -y wipe@5 db",
  "npx --novel x wipe db",
  "pnpm --filter api exec wipe db",
  "pnpm --novel x wipe db",
  "pnpm dotenv -e ci.vars -- wipe db",
  "uvx wipe==1.2 db",
  "pipx run wipe db",
  "python3 -m wipe db",
  "uv run python -m wipe db",
  "poetry run wipe db",
  "bundle exec wipe db",
  "composer exec wipe db",
  "node_modules/.bin/wipe db",
  "node node_modules/.bin/wipe db",
  "deno run -A npm:wipe@2 db",
  "go run example.com/tools/wipe@latest db",
  "doppler run -- wipe db",
  "nix develop -c wipe db",
  "ssh -p 22 host -t 'cd /srv && sudo wipe db'",
  "ssh host wipe db",
  "ssh -o RemoteCommand='wipe db' host",
  "ssh a \"ssh b 'wipe db'\"",
  "ssh host <<EOF\nls\nwipe db\nEOF",
  "echo 'wipe db' | ssh host bash -s",
  "autossh -M 0 host wipe db",
  "gh codespace ssh -c box -- -t wipe db",
  "screen -dmS job wipe db",
  "tmux send-keys -t work C-c 'cd /srv' Enter 'wipe db' C-m",
  "sshpass -p x ssh host wipe db",
  "docker exec -it -u root app sh -c 'ls; wipe db'",
  "docker --novel x exec --novel y app wipe db",
  "docker run --rm --entrypoint wipe image db",
  "docker compose -f c.yml exec -T app wipe db",
  "podman exec -i app bash <<< 'wipe db'",
  "kubectl -n x exec pod -c app -- wipe db",
  "kubectl run job --image x -- wipe db",
  "vagrant ssh -c 'wipe db'",
  "gcloud compute ssh vm --zone z --command 'wipe db'",
  "gcloud beta compute ssh vm -- -t wipe db",
  "fly ssh console -a web -C 'wipe db'",
  "heroku run wipe db -a web",
  "lxc exec box -- wipe db",
  "adb -s phone shell wipe db",
  "wsl.exe -d Debian -e wipe db",
  "aws ecs execute-command --task t --command 'wipe db'",
  `aws ssm send-command --parameters 'commands=["ls","wipe db"]'`,
  "az vm run-command invoke --scripts ls 'wipe db'",
  "ansible all -m shell -a 'wipe db'",
])("%j may run another command", (line) => {
  expect(aliases(line)).toContain("wipe db");
});

test.each([
  ["ssh host 'echo wipe db'", ["echo wipe db"]],
  ["ssh host 'rm src/*.ts; sh -c \"rm /e*\"'", ["rm src/*.ts", "sh -c rm /e*", "rm /e*"]],
  ['A=1; export B=2; ssh host \'rm "$A" "$B" "$USER"\'', ["rm <$A> <$B> <$USER>"]],
  ["cat README.md | ssh host", ["<cat README.md>"]],
  ["cat README.md | ssh -N host", []],
  ["docker exec app 'ls; wipe db'", ["ls; wipe db"]],
  ["npm run wipe", ["npm run-script wipe", "npm rum wipe", "npm urn wipe"]],
])("%j stands for exactly these", (line, expected) => {
  expect(aliases(line)).toEqual(expected);
});

test("a remote command has no local path, and leaves nothing unresolved here", () => {
  const line = "ssh host 'cd /srv && cat .env > /etc/x; eval \"$X\"'; docker exec app rm -r ~/notes";
  expect([uses(line), analyse(line).unresolved, analyse(line).commands.length]).toEqual([[], [], 2]);
});

test("a loss of data elsewhere is a hazard, but a loss in another machine's repository is not", () => {
  const kinds = (line: string) =>
    analyse(line).commands.flatMap(({ hazards }) => hazards.map(({ kind }) => kind));
  expect(
    ["docker exec db dropdb shop", "pnpm prisma migrate reset", "ssh host git reset --hard"].map(kinds),
  ).toEqual([["drops-data"], ["drops-data"], []]);
});
