import { ACTION } from "../losses.ts";
import type { Row, Table } from "../row.ts";
import { dropsWhen } from "./databases.ts";

/** `commands` is a regular expression for the words that empty or drop the database. */
function resets(commands: string, row: Row = ACTION): Row {
  // With --pretend or --sql, a tool only prints the statements.
  const pattern = new RegExp(`^(?!.* --(?:pretend|sql)\\b)(?:.* )?(?:${commands})(?![\\w-])`, "s");
  return dropsWhen(pattern, "a database", row);
}

/** Frameworks and migration tools, with their commands that reset a database. */
export const MIGRATIONS: Table = {
  "prisma supabase drizzle-kit rails rake sequelize sequelize-cli typeorm mikro-orm": resets(
    "(?:db:)?(?:migrate|migration|db|schema)[ :](?:reset|drop|purge|fresh|truncate_all|schema:load|seed:replant|undo:all)|--force-reset|--accept-data-loss",
    { ...ACTION, options: "-f,--force --schema=guess --config=guess", operands: "task guess..." },
  ),
  "manage.py django-admin": resets("flush|reset_db|reset_schema|migrate \\w+ zero"),
  artisan: resets("migrate:(?:fresh|refresh|reset)|db:wipe"),
  console: resets("doctrine:(?:database|schema):drop"),
  "alembic flask": resets("downgrade base"),
  knex: resets("migrate:rollback(?: \\S+){0,6} --all"),
  flyway: resets("clean"),
  liquibase: resets("dropAll|drop-all"),
  "sqlx diesel wp": resets("(?:database|db) (?:drop|reset|clean)"),
  "dbmate goose": resets("drop|reset"),
};
