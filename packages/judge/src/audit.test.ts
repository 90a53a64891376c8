import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { scratchJudge } from "../test/scratch-judge.ts";
import { auditHealth } from "./index.ts";

const WRITER = fileURLToPath(new URL("../test/writer.ts", import.meta.url));

const remove = (file) => fs.rmSync(file, { recursive: true });
const replacedBy = (make) => (file) => {
  remove(file);
  make(file);
};
const dropLastLine = (file) => {
  fs.writeFileSync(`${file}.new`, fs.readFileSync(file, "utf8").replace(/.*\n?$/, ""));
  fs.renameSync(`${file}.new`, file);
};

test("the health check creates nothing, and the Judge's own check makes a private file", () => {
  const { judge, auditFile } = scratchJudge();
  expect([auditHealth(auditFile), fs.existsSync(auditFile)]).toEqual([{ healthy: true }, false]);
  expect(judge.check()).toEqual({ healthy: true });
  expect([dirname(auditFile), auditFile].map((path) => fs.statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
});

test.each([
  [
    "a torn record",
    (file) => fs.appendFileSync(file, '{"event":"jud'),
    dropLastLine,
    "its last record is torn",
  ],
  ["a damaged record", (file) => fs.appendFileSync(file, "\0\0\n"), dropLastLine, "its last record is torn"],
  [
    "a read-only file",
    (file) => fs.chmodSync(file, 0o400),
    (file) => fs.chmodSync(file, 0o600),
    /read-only|EACCES/,
  ],
  ["a directory", replacedBy(fs.mkdirSync), remove, "not a regular file"],
  ["a link", replacedBy((file) => fs.symlinkSync("elsewhere", file)), remove, "not a regular file"],
])("%s refuses authority and warns once, until it is mended", async (_, damage, mend, problem) => {
  const { evaluate, auditFile, warnings } = scratchJudge();
  for (const round of [1, 2]) {
    expect((await evaluate()).kind).toBe("allow");
    damage(auditFile);
    expect(auditHealth(auditFile)).toEqual({ healthy: false, problem: expect.stringMatching(problem) });
    expect([await evaluate(), await evaluate()]).toEqual(
      Array(2).fill({ kind: "defer", reason: expect.stringMatching(problem) }),
    );
    expect(warnings).toEqual(Array(round).fill(expect.stringContaining(auditFile)));
    mend(auditFile);
  }
});

test.each([
  ["deleted", remove],
  ["emptied", (file) => fs.truncateSync(file)],
  ["replaced", dropLastLine],
])("a file that was %s refuses the next allow, and the new file says so", async (_, damage) => {
  const { evaluate, auditFile, warnings, records } = scratchJudge();
  await evaluate();
  damage(auditFile);
  expect([(await evaluate()).kind, (await evaluate()).kind]).toEqual(["defer", "allow"]);
  expect(warnings).toEqual([expect.stringContaining("replaced, emptied or deleted")]);
  expect(records().map(({ blockedBy }) => blockedBy)).toEqual(["audit_health", null]);
});

test("putting the old file back mends a replacement, and is not taken for another", async () => {
  const { evaluate, auditFile, warnings } = scratchJudge();
  await evaluate();
  fs.renameSync(auditFile, `${auditFile}.old`);
  const refused = await evaluate();
  fs.renameSync(`${auditFile}.old`, auditFile);
  expect([refused.kind, (await evaluate()).kind, warnings.length]).toEqual(["defer", "allow", 1]);
});

test("with no room left nothing is allowed, no half record stays, and room mends it", async () => {
  const { evaluate, auditFile, records } = scratchJudge();
  const limited = ["-c", 'ulimit -f 2; exec "$@"', "bash", process.execPath, WRITER, auditFile, "w", "20"];
  const { stdout, stderr } = await promisify(execFile)("bash", limited);
  const allowed = stdout.trim().split("\n");
  expect(allowed.length).toBeLessThan(10);
  expect(records().map(({ requestId }) => requestId)).toEqual(allowed);
  expect(stderr.match(/cannot allow calls/g)).toHaveLength(1);
  expect((await evaluate()).kind).toBe("allow");
});

test("writers that are killed mid-run leave no allow without its record", async () => {
  const { auditFile } = scratchJudge();
  const killedAfter = async (name, allows) => {
    const writer = spawn(process.execPath, [WRITER, auditFile, name]);
    let printed = "";
    writer.stdout.on("data", (chunk) => {
      printed += chunk;
      if (printed.split("\n").length > allows) writer.kill("SIGKILL");
    });
    // A kill can tear a record, after which the others rightly allow nothing more.
    writer.stderr.on("data", (chunk) => String(chunk).includes("cannot allow") && writer.kill("SIGKILL"));
    await once(writer, "close");
    return printed.split("\n").slice(0, -1);
  };
  const allowed = (
    await Promise.all([killedAfter("a", 20), killedAfter("b", 35), killedAfter("c", 50)])
  ).flat();
  const whole = fs.readFileSync(auditFile, "utf8").split("\n").slice(0, -1);
  const recorded = new Set(whole.map((line) => JSON.parse(line).requestId));
  expect(allowed.length).toBeGreaterThanOrEqual(20);
  expect(allowed.filter((id) => !recorded.has(id))).toEqual([]);
});
