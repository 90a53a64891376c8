import { expect, test } from "vitest";
import { analyse } from "../../test/notation.ts";

const last = (line) => analyse(line).commands.at(-1);
const lines = (text) => text.split("\n").map((line) => line.trim());
/** The lines whose last command lacks the field, so that a failure names them. */
const lacking = (field, text) => lines(text).filter((line) => !last(line)[field]);
const having = (field, text) => lines(text).filter((line) => last(line)[field]);

test("a command that only changes the files it names is proven to", () => {
  const proven = `mkdir -pv a/b
    touch -c a
    cp -r src out
    mv -f a b
    rm -rf src
    rm -- "$(cat list)"
    rmdir a
    ln -sf a b
    chmod -R u+x src
    chmod -x README.md
    truncate -s 0 a
    install -m 755 a b
    mktemp -d
    echo x | tee -a log
    sed -i 's/a/b/' README.md
    sed -i '' -e 's/a/b/' README.md
    sed -i.bak 's/a/b/' README.md
    sed -n 'w out' README.md
    sort -o out README.md
    find src -name '*.ts' -delete
    find src -name '*.ts' -exec rm {} +
    echo x > a
    > a
    { cat README.md; } >> a
    git diff > a.patch
    LC_ALL=C /bin/rm a`;
  expect(lacking("changesOnlyFiles", proven)).toEqual([]);
});

test("an effect that is not reported cancels the proof of file changes", () => {
  const unproven = `cat README.md
    cp --backup a b
    cp -s a b
    mv -bS .old a b
    install -s a b
    install --strip-program=./x a b
    chmod -RL 777 src
    rmdir -p a/b
    mktemp --tmpdir ../x.XXX
    rm --novel a
    rm "$(cat list)"
    sed -i 's/a/b/e' README.md; sed -i -f script README.md
    sed -i "$(cat script)" README.md
    sort --compress-program=x -o out a; patch -p1 < a.patch
    node a.js > out
    echo x > /dev/tcp/localhost/1
    rm a > /dev/tcp/localhost/1
    ./rm a
    PATH=. rm a
    LD_PRELOAD=x.so mkdir a
    PATH=. cat a > b
    SIMPLE_BACKUP_SUFFIX=x cp a b`;
  expect(having("changesOnlyFiles", unproven)).toEqual([]);
  expect(analyse("sed -i 's/a/b/e' README.md").commands[0].changesOnlyFiles).toBeUndefined();
  expect(
    analyse("rm a", { commandEffects: { rm: { effects: [] } } }).commands[0].changesOnlyFiles,
  ).toBeUndefined();
});

test("git's local work is proven", () => {
  const proven = `git add -A
    git -C src add .
    git commit -am "$(cat message)"
    git commit --amend --no-edit > log
    git -c user.name=x -c commit.gpgsign=false commit -m x
    GIT_AUTHOR_DATE=now git commit -m x
    GIT_EDITOR=true git rebase --continue
    git -c core.editor=true rebase --continue
    git checkout main
    git checkout -q -b new origin/main
    git switch -
    git branch new
    git branch -m old new
    git tag -a v1 -m x
    git stash
    git stash -u -m x
    git stash pop
    git merge --no-ff -s ort -X ours side
    git rebase --onto main a b
    git cherry-pick -x abc
    git revert --no-edit HEAD
    git mv a b
    git rm -r --cached src
    git restore --staged README.md
    git reset HEAD README.md
    git worktree add -b new ../tree
    git init -q`;
  expect(lacking("gitLocal", proven)).toEqual([]);
});

test("git's work is not local if it discards, runs a program or reaches out", () => {
  const unproven = `git status
    git checkout .
    git checkout main -- src
    git checkout -f main
    git checkout -B main
    git checkout "$(cat branch)"
    git checkout --recurse-submodules main
    git switch -C main
    git restore README.md
    git reset --hard
    git reset HEAD~1
    git rm README.md
    git mv -f a b
    git branch -d old
    git branch -f main abc
    git tag -d v1
    git tag -f v1
    git tag -s v1
    git stash drop
    git stash --all
    git merge --abort
    git merge -s custom side
    git cherry-pick --strategy custom abc
    git rebase -i main
    git rebase --skip
    git rebase -x true main
    git commit -S -m x
    git commit --gpg -m x
    git add -p
    git worktree add -B main ../tree
    git init --template=src
    git -c core.editor=vi commit
    git -c core.hooksPath=src commit -m x
    git -c include.path=x add .
    git --git-dir=x add .
    GIT_EDITOR=vi git commit
    GIT_INDEX_FILE=x git add .
    ./git add .
    git fetch
    git pull
    git config a.b c
    git ci -m x`;
  const isProven = (line) => analyse(line).commands.some(({ gitLocal }) => gitLocal);
  expect(lines(unproven).filter(isProven)).toEqual([]);
});

test("git writes to its repository unless the subcommand is known not to", () => {
  const writes = (line) => last(line).repository.writes;
  const queries = [
    "status",
    "log --novel",
    'show "$(cat x)"',
    "-c a.b=c diff",
    "branch",
    "--version",
    "archive HEAD",
    "clone a b",
  ];
  const others = [
    "add .",
    "fetch",
    "ci",
    '"$(cat x)"',
    "branch -u origin/a",
    "hash-object -w a",
    "config a.b c",
    "gc",
  ];
  expect([...queries, ...others].filter((args) => writes(`git ${args}`))).toEqual(others);
});

test("the usual queries of gh are read-only", () => {
  const queries = `gh pr view 3 --json title,body -q .title
    gh pr list --state open --limit 5
    gh pr diff 3
    gh pr checks 3
    gh issue view 3 --comments -R a/b
    gh run view 1 --log-failed
    gh release list
    gh repo view a/b
    gh search code x --repo a/b
    gh api repos/a/b/pulls/3/comments --paginate
    GH_PAGER=cat gh auth status`;
  expect(lacking("readOnly", queries)).toEqual([]);
});

test("what needs the user's credentials or a daemon is marked", () => {
  const marked = `git push
    git -C src push origin main
    git clone git@example.com:a/b
    git fetch ssh://example.com/a
    git commit -S -m x
    git -c commit.gpgsign=true commit -m x
    git tag -s v1
    gh pr view 3
    glab mr list
    docker ps
    docker run image --help
    docker-compose up
    /usr/bin/podman build .
    kubectl get pods
    helm install a b --version 1
    aws s3 ls
    terraform apply
    npx vercel deploy
    ssh host ls --help
    scp a host:
    rsync -a src host:dir
    npm publish
    pnpm login
    yarn npm login
    cargo publish
    python -m twine upload dist/a
    npx vsce publish
    dotenv -- docker compose up
    systemctl restart x
    apt-get install x
    psql shop
    pi -p x
    pi 'help me' -p
    pi list
    pi --help
    npx pi --list-models
    sudo -v`;
  expect(lacking("needsMachine", marked)).toEqual([]);
  const unmarked = `git commit -m x
    git fetch
    git clone https://example.com/a
    git push --help
    gh --version
    gh pr create --help
    gh help pr
    docker compose --help
    kubectl version --client
    helm template .
    aws s3 help
    terraform fmt
    ssh -V
    sudo --version
    rsync -a src out
    rsync -a src host::module
    npm install
    npm publish --dry-run
    pnpm docker
    psql -h localhost shop
    psql --version
    pi --version
    pi-permissions explain ls
    curl example.com`;
  expect(having("needsMachine", unmarked)).toEqual([]);
});

test.each([
  ["node --env-file=.env a.js", true],
  ["tsx --env-file .env a.ts", true],
  ["bun --env-file=.env run dev", true],
  ["bun run --env-file=.env dev", true],
  ["deno run --env-file=.env a.ts", true],
  ["uv run --env-file .env pytest", true],
  ["docker run --env-file .env image", true],
  ["docker compose --env-file .env up", true],
  ["dotenv -e .env -- npm start", true],
  ["npx env-cmd -f .env npm start", true],
  ["dotenvx run -f .env -- npm start", true],
  ["docker compose --env-file .env config", undefined],
  ["dotenv -f .env list", undefined],
  ["dotenv -e .env -p TOKEN", undefined],
  ["cat .env", undefined],
  ["source .env", undefined],
])("%s loads the file: %s", (line, loads) => {
  const uses = analyse(line).paths.filter(({ target }) => target.written === ".env");
  expect([...new Set(uses.map((use) => use.loads))]).toEqual([loads]);
});
