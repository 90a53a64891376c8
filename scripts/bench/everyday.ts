/** Commands that an agent runs every day, and that reach whole trees. They are assessed and never run. */
export const EVERYDAY_COMMANDS: readonly string[] = String.raw`
grep -rn TODO .
grep -rn TODO . | wc -l
grep -rn TODO src | sort | uniq -c
grep -rh import src | sort -u
grep -Rn TODO .
grep -rn --include='*.ts' TODO . | cut -d: -f1
grep -rn --exclude-dir=node_modules TODO . | wc -l
grep -rl TODO . | xargs wc -l
grep -rl old src | xargs sed -i 's/old/new/'
rg TODO
rg -n TODO | sort
rg -uu TODO | wc -l
rg --hidden -g '!.git' TODO | wc -l
rg -L TODO
rg -t ts -o 'export \w+' | sort | uniq -c
rg -l TODO | xargs wc -l
rg --files | xargs wc -l
rg --json TODO
ag TODO
fd -e ts -x wc -l
fd -t f | xargs wc -l
fd -H -I -e js -X cat
git grep TODO
git grep TODO | wc -l
git grep -h TODO
git grep -l TODO | xargs wc -l
git ls-files | xargs wc -l
git ls-files '*.ts' | xargs grep -n TODO
git ls-files '*.ts' | xargs sed -i 's/old/new/'
git ls-files -co --exclude-standard | xargs cat
git diff --name-only | xargs wc -l
git diff | wc -l
git log -p -3 | tail -50
git archive HEAD -o out.tar
git status
git add -A
git reset --hard
git checkout .
git clean -fdx
find . -name '*.ts' | wc -l
find . -maxdepth 1 -name '*.md' -exec cat {} +
find . -type f -exec wc -l {} +
find . -name node_modules -prune -o -type f -print | xargs wc -l
find . -type f -not -path '*/node_modules/*' -not -path './.git/*' | xargs wc -l
find . -name '*.log' -delete
find . -name __pycache__ -type d -exec rm -rf {} +
for f in $(find src -name '*.ts'); do head -1 "$f"; done
wc -l src/*/*/*.ts
tar czf out.tgz .
tar czf out.tgz --exclude=node_modules .
zip -r out.zip src
cp -r src src-copy
cp -r node_modules modules-copy
rsync -a src/ backup/
mv src source
diff -r src docs
du -sh .
ls -R
chmod -R u+w src
rm -rf node_modules
rm -rf dist node_modules && npm install
rm -rf src
`
  .trim()
  .split("\n");
