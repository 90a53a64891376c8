import { examples } from "../../../test/programs/notation.ts";

examples([
  ["psql -h db -c 'select 1' app", ""],
  ["psql -c 'DROP TABLE t'", "drops-data"],
  ["psql app <<< delete from t;", "drops-data"],
  ["psql app <<< update t set a = 1", "drops-data"],
  ["psql app <<< select 'drop table t' /* truncate t */ -- delete from t", ""],
  ["psql app <<< select * from t for update", ""],
  ["tool | psql app", "drops-data"],
  ["psql -f x.sql -c '\\! rm x'", "wrapper, read x.sql, script [rm x]"],
  ["mysql -uroot -p -e 'truncate t'", "drops-data"],
  ["sqlite3 app.db 'drop table t'", "unknown app.db, drops-data"],
  ["sqlite3 -readonly app.db .tables", "read app.db"],
  ["dropdb app", "drops-data"],
  ["redis-cli get x", ""],
  ["redis-cli -n 1 FLUSHALL", "drops-data"],
  ["npx prisma migrate reset", "drops-data"],
]);
