import { examples } from "../../../test/programs/notation.ts";

examples([
  ["npm test", ""],
  ["npm install @scope/name ../local", "read ../local"],
  ["npm --prefix ../app run build", "write ../app"],
  ["npm run build -- --out /srv", "unknown /srv"],
  ["npm test -- -t /api --grep /users /srv/a.test.ts", "unknown /srv/a.test.ts"],
  ["npm unpublish x", "drops-data"],
  ["npx -y prettier@3 --write a.txt", "unknown a.txt"],
  ["npx rimraf out", "delete out tree"],
  ["npx -c 'rm x'", "wrapper, script [rm x]"],
  ["pnpm --filter @scope/app exec jest -t /api", ""],
  ["pnpm exec rm -r x", "wrapper, run [rm -r x]"],
  ["pnpm -C src exec rm x", "wrapper, write src, run [rm x] in src"],
  ["pnpm -C src exec rimraf x", "write src, delete x tree in src"],
  ["bun -e 'read(\".env\")'", "mention .env"],
  ["uv run --with x python -c 'open(\".env\")'", "mention .env"],
  ["mise exec node@22 -- git push -f", "wrapper, run [git push -f]"],
]);
