/** The stored form of a checkpoint. The package's README describes it. */
import * as v from "valibot";

export const FORMAT_VERSION = 1;

const Hash = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/));
const Mode = v.pipe(v.number(), v.integer());

/** Relative to the project, with `/` between the names. */
const Path = v.pipe(
  v.string(),
  v.check((path) => path.split("/").every((name) => !/^\.{0,2}$|\0/.test(name))),
);

const FileState = v.variant("kind", [
  v.object({ kind: v.literal("absent") }),
  v.object({ kind: v.literal("directory"), mode: v.optional(Mode) }),
  v.object({ kind: v.literal("link"), target: v.string() }),
  /** `hash` is the SHA-256 of its content. */
  v.object({ kind: v.literal("file"), mode: Mode, hash: Hash }),
  /** The file was the same as git's copy. `size` is its size on disk, and a link has no mode. */
  v.object({
    kind: v.literal("git"),
    top: v.string(),
    gitDirectory: v.string(),
    blob: Hash,
    mode: v.optional(Mode),
    size: v.optional(v.number()),
  }),
  /** Its content was not read. `stamp` changes when the content does. */
  v.object({ kind: v.literal("uncovered"), why: v.string(), stamp: v.string() }),
]);

const Change = v.object({
  path: Path,
  before: FileState,
  after: FileState,
  /** The call moved the file here from a place that the checkpoint does not cover, so this may be its only copy. */
  movedIn: v.optional(v.literal(true)),
});

const Header = v.object({
  version: v.literal(FORMAT_VERSION),
  id: v.string(),
  /** When the call started, in milliseconds since the epoch. */
  time: v.number(),
  label: v.string(),
  turn: v.optional(v.string()),
  /** On an undo, the checkpoints that it took back completely. */
  undoes: v.optional(v.array(v.string())),
});

export const CheckpointSchema = v.object({
  ...Header.entries,
  /** The process ended during the call, so the changes were worked out later and may include the user's own. */
  interrupted: v.optional(v.literal(true)),
  changes: v.array(Change),
});

/** What is kept on disk while a call runs. */
export const OpenCheckpointSchema = v.object({
  ...Header.entries,
  pid: v.number(),
  saved: v.array(v.tuple([Path, FileState])),
});

export type FileState = v.InferOutput<typeof FileState>;
export type Change = v.InferOutput<typeof Change>;
export type Header = v.InferOutput<typeof Header>;
export type Checkpoint = v.InferOutput<typeof CheckpointSchema>;
export type OpenCheckpoint = v.InferOutput<typeof OpenCheckpointSchema>;

export const ABSENT: FileState = { kind: "absent" };

export function isNewFile({ before, after }: Change): boolean {
  return before.kind === "absent" && (after.kind === "file" || after.kind === "link");
}

export function isSameState(a: FileState, b: FileState): boolean {
  switch (a.kind) {
    case "absent":
      return b.kind === "absent";
    case "directory":
      return b.kind === "directory" && (a.mode ?? b.mode) === (b.mode ?? a.mode);
    case "link":
      return b.kind === "link" && a.target === b.target;
    case "file":
      return b.kind === "file" && a.hash === b.hash && a.mode === b.mode;
    case "git":
      return b.kind === "git" && a.blob === b.blob && a.mode === b.mode;
    case "uncovered":
      return b.kind === "uncovered" && a.stamp === b.stamp;
  }
}
