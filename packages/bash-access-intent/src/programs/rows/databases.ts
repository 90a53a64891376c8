import type { Word } from "../../analysis.ts";
import { display } from "../../partial.ts";
import { inputOf, script, usedAs } from "../facts.ts";
import { ACTION, alwaysDrops, type DropsData, dropsData, onlyPrints } from "../losses.ts";
import { CLOUD_LOGIN } from "../needs.ts";
import { has, valuesOf } from "../options.ts";
import { EXACT, type Facts, PATHLESS, type Row, type RowCall, type Table } from "../row.ts";
import { isKnown } from "../words.ts";
import { MONGO, MYSQL, POSTGRES, POSTGRES_TOOL, REDIS } from "./database-hosts.ts";
import { mentions } from "./interpreters.ts";

/** Matches SQL strings and comments. An unclosed one runs to the end, which keeps matching linear. */
const SQL_TEXT = /'[^']*'?|--[ \t][^\n]*|\/\*(?!!).*?(?:\*\/|$)/gs;
const DESTRUCTIVE_SQL =
  /\b(?:drop\s+[\w"`[]|truncate\s+[\w"`]|delete\s+(?:\w+\s+)?from|update\s+(?:\S+\s+){1,4}set|replace\s+into)/i;

/** Matches the client commands that run a file of statements. */
const RUNS_FILE = /(?:^|;)[ \t]{0,40}(?:\.read|\\ir?|\\include|\\\.|source)[ \t]/im;
const UNKNOWN_SQL: DropsData = {
  kind: "drops-data",
  what: "any data that the unknown SQL removes",
  uncertain: true,
};

/** Matches a statement that changes some rows, and neither removes nor changes them all. */
const CHANGES_ROWS = /^(?:replace|update\b.*\bwhere)\b/is;

/** Strings are searched too if their ends are ambiguous, or if a statement may execute one. */
function codeOf(sql: string): string {
  return /\\'|\b(?:execute|prepare|gexec)\b/i.test(sql) ? sql : sql.replace(SQL_TEXT, " ");
}

function lossesIn(sql: Word, fromInput: boolean): DropsData[] {
  const text = display(sql);
  const found = codeOf(text)
    .split(";")
    .flatMap((statement): DropsData[] => {
      const match = DESTRUCTIVE_SQL.exec(statement);
      if (!match) return [];
      const what = `what the SQL ${match[0].split(/\s/, 1)[0]?.toUpperCase()} removes`;
      return [
        { kind: "drops-data", what, uncertain: CHANGES_ROWS.test(statement.slice(match.index)), fromInput },
      ];
    });
  const isUnseen = (!isKnown(sql) && sql.prefix.trim() === "") || RUNS_FILE.test(text);
  return isUnseen ? [...found, UNKNOWN_SQL] : found;
}

/** `input` is the one of the texts that comes from standard input. A certain loss outweighs an uncertain one. */
function sqlLoss(texts: readonly Word[], input: Word | undefined): Facts {
  const losses = texts.flatMap((sql) => lossesIn(sql, sql === input));
  const loss = losses.find(({ uncertain }) => !uncertain) ?? losses[0];
  return loss ? { hazards: [loss] } : {};
}

/** Describes a database client, whose statements may also name files or run shell commands. */
function client(call: RowCall, given: readonly Word[], shellEscape: RegExp): Facts {
  const input = given.length === 0 ? inputOf(call) : undefined;
  const statements = input === undefined ? given : [input];
  const lines = statements.filter(isKnown).flatMap((text) => text.split("\n"));
  const commands = lines.flatMap((line) => shellEscape.exec(line.trim())?.[1] ?? []);
  return {
    ...(valuesOf(call, "-f", "-init").some((file) => file !== "-") && { hazards: [UNKNOWN_SQL] }),
    ...sqlLoss(statements, input),
    uses: mentions(call, statements),
    runs: commands.map((text) => script(text)),
  };
}

function sqlite(call: RowCall): Facts {
  const [database = "", ...statements] = call.operands;
  const facts = client(call, [...valuesOf(call, "-cmd"), ...statements], /^\.(?:shell|system)\s(.*)/);
  const path = isKnown(database) ? database.replace(/^file:([^?]*).*/s, "$1") : database;
  const files = path === "" || path === ":memory:" ? [] : [path];
  const opened = usedAs(files, has(call, "-readonly") ? "read" : "unknown");
  // A database in memory holds nothing yet, but the SQL may open another.
  const isInMemory =
    path === ":memory:" && !/attach|\.open/i.test([...call.args, inputOf(call) ?? ""].map(display).join(" "));
  return { ...facts, ...(isInMemory && { hazards: [] }), uses: [...opened, ...(facts.uses ?? [])] };
}

/** For a client whose options are not listed, so that any word may be a statement. */
function sqlInAnyWord(call: RowCall): Facts {
  const input = inputOf(call);
  const known = call.args.map(display).map((text) => text.replace(/^-[a-zA-Z]/, ""));
  return sqlLoss(input === undefined ? known : [...known, input], input);
}

const SQL_CLIENT = /\b(?:psql|mysql|mariadb|sqlite3?|duckdb|sql|d1)\b/;

/** Looks for destructive SQL in a remote command line, which is otherwise not analysed. */
export function remoteSql(words: readonly Word[]): Facts {
  const line = words.map(display).join(" ");
  return SQL_CLIENT.test(line) && DESTRUCTIVE_SQL.test(line) ? dropsData("what its SQL removes") : {};
}

/** A row that reports a loss of data if the arguments or the input match a pattern. */
export function dropsWhen(pattern: RegExp, what: string, row: Row = { operands: "guess..." }): Row {
  return {
    operandsNameAction: true,
    ...row,
    facts: (call) => {
      const facts = row.facts?.(call) ?? {};
      if (onlyPrints(call)) return facts;
      if (pattern.test(call.args.map(display).join(" "))) return { ...facts, ...dropsData(what) };
      const isInInput = pattern.test(display(inputOf(call) ?? ""));
      return { ...facts, ...(isInInput ? dropsData(what, { fromInput: true }) : remoteSql(call.args)) };
    },
  };
}

const CONNECTION = "-h,--host=guess -U,-u,--username,--user= -d,--dbname,-D,--database=";

export const DATABASES: Table = {
  psql: {
    ...POSTGRES,
    help: "-V --version --help",
    ...EXACT,
    ...PATHLESS,
    options: `${CONNECTION} -p,--port= -c,--command= -v,--set,--variable= -P,--pset= -F= -R= -f,--file=read -o,--output=overwrite -L,--log-file=write`,
    facts: (call) => client(call, valuesOf(call, "-c"), /^\\!(.*)/),
  },
  "mysql mariadb": {
    ...MYSQL,
    help: "-V --version",
    ...PATHLESS,
    options: `${CONNECTION} -P,--port= -p,--password=? -e,--execute,--init-command= -S,--socket=unknown --defaults-file,--defaults-extra-file=read --tee=write`,
    facts: (call) => client(call, valuesOf(call, "-e"), /^(?:\\!|system\s)(.*)/),
    byName: { mysql: EXACT },
  },
  "sqlite3 sqlite duckdb": {
    ...PATHLESS,
    options: "-cmd,-c,-s= -init=read -separator= -newline= -nullvalue= -readonly",
    singleDash: true,
    facts: sqlite,
    byName: { sqlite3: { ...EXACT, help: "-version --version" } },
  },
  "pgcli mycli litecli usql sqlcmd sqlplus clickhouse clickhouse-client cockroach cqlsh snowsql trino turso bq":
    {
      operands: "guess...",
      operandsNameAction: true,
      facts: sqlInAnyWord,
      byName: { pgcli: POSTGRES, mycli: MYSQL, bq: { needs: CLOUD_LOGIN } },
    },
  "dropdb dropuser": { ...alwaysDrops("a database or its role"), ...POSTGRES_TOOL, options: "-f,--force" },
  mysqladmin: dropsWhen(/\bdrop\b/i, "a database", { ...PATHLESS, ...MYSQL }),
  "pg_dump pg_dumpall pg_isready createdb createuser": { ...ACTION, ...POSTGRES_TOOL },
  "mysqldump mariadb-dump": { ...ACTION, ...MYSQL },
  "mongodump mongorestore mongoexport mongoimport": { ...ACTION, ...MONGO },
  pg_restore: dropsWhen(/(?:^| )(?:--clean|-[a-zA-Z]*c(?<!-Fc))/, "the objects that it restores", {
    ...ACTION,
    ...POSTGRES_TOOL,
  }),
  "redis-cli valkey-cli": dropsWhen(/\b(?:flushall|flushdb|del|unlink)\b/i, "keys in Redis", {
    ...PATHLESS,
    ...REDIS,
    options: "--eval=read --rdb=overwrite",
    byName: { "redis-cli": EXACT },
  }),
  "mongo mongosh": dropsWhen(/\.(?:drop\w*|delete(?:One|Many)|remove)\s*\(/, "documents in MongoDB", {
    ...MONGO,
    options: "--eval=",
    byName: { mongosh: EXACT },
    operands: "guess...",
  }),
};
