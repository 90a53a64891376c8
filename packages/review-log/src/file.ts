import {
  chmodSync,
  closeSync,
  constants,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname, join, parse } from "node:path";

export interface Rotation {
  /** The size at which the file is rotated: renamed, so that a new one is started. */
  readonly fileBytes: number;
  /** Older rotated files are deleted once the newer ones add up to this size. */
  readonly keptBytes: number;
}

const { O_APPEND, O_CREAT, O_NONBLOCK, O_WRONLY } = constants;
// O_NONBLOCK keeps a FIFO from hanging the caller.
const APPEND = O_WRONLY | O_APPEND | O_CREAT | O_NONBLOCK;

/** The file's size and mode are checked about this many times before it reaches the size limit. */
const INSPECTIONS = 256;

/**
 * Returns a function that appends a line, or throws. Each line is a single write to a newly opened file, so
 * processes need no lock, and a file that was rotated or deleted is simply created again.
 */
export function appender(file: string, rotation: Rotation): (line: string) => void {
  let untilInspection = 0;
  let mayBeTorn = true;
  return (line) => {
    try {
      if (untilInspection <= 0) {
        inspect(file, rotation);
        untilInspection = rotation.fileBytes / INSPECTIONS;
      }
      append(file, mayBeTorn && endsMidLine(file) ? `\n${line}` : line);
      untilInspection -= line.length;
      mayBeTorn = false;
    } catch (error) {
      mayBeTorn = true;
      throw error;
    }
  };
}

function append(file: string, line: string): void {
  const descriptor = open(file);
  try {
    if (writeSync(descriptor, line) < Buffer.byteLength(line))
      throw new Error("only part of an entry was written");
  } finally {
    closeSync(descriptor);
  }
}

function open(file: string): number {
  try {
    return openSync(file, APPEND, 0o600);
  } catch (error) {
    if (!isMissing(error)) throw error;
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    return openSync(file, APPEND, 0o600);
  }
}

export const isMissing = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === "ENOENT";

/** After a crash or a full disk the last line may be unfinished, and would spoil the next one too. */
function endsMidLine(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size === 0) return false;
  const last = Buffer.from("\n");
  try {
    const descriptor = openSync(file, "r");
    readSync(descriptor, last, 0, 1, stats.size - 1);
    closeSync(descriptor);
  } catch {
    // If the file has a real problem, the write that follows reports it.
  }
  return last.toString() !== "\n";
}

function inspect(file: string, rotation: Rotation): void {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return;
  try {
    if (stats.mode & 0o077) chmodSync(file, stats.mode & 0o700);
    if (stats.size >= rotation.fileBytes) rotate(file, rotation);
  } catch {
    // Another process rotated the file first, or we may not rename it. Appending still works.
  }
}

/** Each rotated file gets a unique name, so two processes that rotate at once overwrite nothing. */
function rotate(file: string, { keptBytes }: Rotation): void {
  const { dir, name, ext } = parse(file);
  // The names give the order of the files, so a new name has to come last even if the clock has gone back.
  const time = rotatedFiles(file).reduce((latest, older) => Math.max(latest, timeOf(older) + 1), Date.now());
  const stamp = new Date(time).toISOString().replace(/[-:.]/g, "");
  renameSync(file, join(dir, `${name}.${stamp}-${process.pid}${ext}`));
  let kept = 0;
  for (const older of rotatedFiles(file).reverse()) {
    if (kept >= keptBytes) rmSync(older, { force: true });
    else kept += statSync(older).size;
  }
}

/** The time in the name of a rotated file, or 0 if there is no such time. */
function timeOf(rotated: string): number {
  const stamp = /^.*(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(\d{3})Z-.*$/s;
  return Date.parse(rotated.replace(stamp, "$1-$2-$3T$4:$5:$6.$7Z")) || 0;
}

/** The rotated files of this log, oldest first. */
export function rotatedFiles(file: string): string[] {
  const { dir, name, ext } = parse(file);
  const isRotated = (entry: string): boolean =>
    entry.startsWith(`${name}.`) &&
    entry.endsWith(ext) &&
    /^\d{8}T\d{9}Z-\d+$/.test(entry.slice(name.length + 1, entry.length - ext.length));
  return readdirSync(dir || ".")
    .filter(isRotated)
    .sort()
    .map((entry) => join(dir, entry));
}
