/** How much of a command a suggested grant keeps. */
import type { CommandAccess, Word } from "../access.ts";
import { literal } from "../rules/pattern.ts";
import { isPartial, unquoted } from "../surfaces/words.ts";

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join("|")})$`);

/** Programs whose arguments are code or another command, or which destroy what their arguments name. */
const EXACT = oneOf(`
  (?:ba|da|z|k|c|tc|fi|a)?sh pwsh powershell cmd eval source \\. exec trap command builtin busybox
  python[\\d.]* pypy3? node(?:js)? tsx ts-node ruby perl php lua(?:jit)? Rscript osascript [gmn]?awk g?sed
  sudo doas su env xargs find fd(?:find)? parallel watch flock timeout time nice nohup setsid stdbuf ssh
  psql mysql sqlite3 mongosh redis-cli
  rm rmdir unlink shred mv dd truncate mkfs[.\\w]* chmod chown chgrp kill pkill killall rsync
`);

/** Programs whose second word says what they do. */
const TWO_WORDS = oneOf(`
  git hg svn jj npm pnpm yarn bun deno npx pnpx bunx uvx pipx pip3? uv poetry pdm conda cargo rustup go dotnet
  mvn gradle gradlew swift gem bundle composer mix docker podman kubectl helm terraform tofu pulumi
  brew apt apt-get dnf yum apk systemctl gh glab just turbo nx
`);

const THREE_WORDS = oneOf(`
  (?:npm|pnpm|yarn|bun|uv|poetry|pdm|deno|bundle|composer|conda):(?:run|run-script|exec|dlx|x|task|tool|pip)
  (?:docker|podman):(?:compose|container|image|volume|network|system|buildx)
  git:(?:stash|remote|submodule|worktree|config) kubectl:(?:rollout|config) terraform:(?:state|workspace)
  (?:gh|glab|aws|gcloud|az):.*
`);

/** A subcommand that destroys, or that runs whatever follows it. */
const EXACT_SUBCOMMAND = oneOf(
  "rm rmi rb remove delete destroy drop clear prune purge clean reset restore uninstall unpublish eval exec",
);

const FORCING = /^(?:-[fDd]|--force.*|--hard|--delete|--mirror|\+.+)$/;

export function commandPattern(access: CommandAccess): string {
  const pattern = widePattern(access) ?? literal(exactText(access));
  return access.hijack === undefined ? pattern : `${literal(access.hijack)} ${pattern}`;
}

/** As typed where that says what runs. `rm $file` does not: the next `$file` may be anything. */
function exactText({ typed, words }: CommandAccess): string {
  const isPlain =
    !/[$`]/.test(typed) && !words.some(isPartial) && typed.startsWith(unquoted(words.slice(0, 1)));
  return isPlain ? typed : unquoted(words);
}

function widePattern({
  words,
  aliases = [],
  role = "plain",
  destructive,
}: CommandAccess): string | undefined {
  // `git -C docs commit` is weighed as `git commit`, and keeps the words between.
  const plain = aliases.reduce((a, b) => (b.length < a.length ? b : a), words);
  const count = wordsToKeep(plain);
  if (destructive || role !== "plain" || count === undefined || plain.length < Math.max(count, 2))
    return undefined;
  const kept = words.slice(0, count + words.length - plain.length);
  if (kept.some((word) => isPartial(word) || word === "")) return undefined;
  return literal(unquoted(kept)) + (kept.length < words.length ? " *" : "*");
}

function wordsToKeep(words: readonly Word[]): number | undefined {
  const [path = "", ...rest] = words.map((word) => (isPartial(word) ? "" : word));
  const program = path.slice(path.lastIndexOf("/") + 1).replace(/\.exe$/i, "");
  if (EXACT.test(program) || (program === "git" && rest.some((word) => FORCING.test(word)))) return undefined;
  const count = THREE_WORDS.test(`${program}:${rest[0]}`) ? 3 : TWO_WORDS.test(program) ? 2 : 1;
  const runsNext = (word: string, index: number): boolean => index === 1 && EXACT.test(word);
  const isUnsafe = (word: string, index: number): boolean =>
    /^[-+]/.test(word) || EXACT_SUBCOMMAND.test(word) || runsNext(word, index);
  return rest.slice(0, count - 1).some(isUnsafe) ? undefined : count;
}
