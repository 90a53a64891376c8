import type { Acceptance } from "./acceptance.ts";
import { describeChanges } from "./changes.ts";
import type { Problem } from "./problem.ts";
import { nameOf, type Slot } from "./slot.ts";
import { isBlank, parseSource, type Source, type Standing, sourceOf } from "./source.ts";
import type { Records, Version } from "./state.ts";
import { type Content, textOf, watchFile } from "./watch.ts";

/** A project file that only tightens until a human accepts it. */
export interface Pending {
  readonly file: string;
  readonly why: "uncovered" | "appeared" | "changed" | "removed";
  /** What accepting it would change, a line each, starting with `+` or `-`. */
  readonly changes: readonly string[];
  /** The version that `changes` describes, and so the only one that accepting it accepts. */
  readonly text: string | null;
}

/** What one file adds to the policy right now. */
export interface Reading {
  readonly slot: Slot;
  readonly exists: boolean;
  /** The file as it is. */
  readonly current: Source;
  /** The versions of it that count, which may include earlier ones. */
  readonly parts: readonly Part[];
  readonly problems: readonly Problem[];
  readonly pending?: Pending | undefined;
}

interface Part {
  readonly source: Source;
  readonly standing: Standing;
}

/** Follows a file that needs nobody's acceptance. The reading is the same object until the file changes. */
export function followTrusted(slot: Slot, records: Records): () => Reading {
  const watch = watchFile(slot.file);
  const vouchFor = keepLastGood(slot, records);
  let last: { content: Content; reading: Reading } | undefined;
  return () => {
    const content = watch();
    if (content !== last?.content) {
      const current = sourceOf(slot, content);
      last = { content, reading: readingOf(content, current, vouchFor(current, textOf(content))) };
    }
    return last.reading;
  };
}

export function followProject(slot: Slot, records: Records, acceptance: Acceptance): () => Reading {
  const watch = watchFile(slot.file);
  const vouchFor = keepLastGood(slot, records);
  let last: { content: Content; version: Version; reading: Reading } | undefined;

  const read = (content: Content, version: Version): Reading => {
    const text = textOf(content);
    const current = sourceOf(slot, content);
    const unchanged = text === version.text && content.kind !== "unreadable";
    const accepted = unchanged ? current : parseSource(slot, version.text);
    const unaccepted = parseSource(slot, version.unaccepted ?? null);
    const others = isBlank(unaccepted) ? [accepted] : [accepted, unaccepted];
    if (others.every((other) => saysTheSame(other, current))) {
      acceptance.settle(slot, text);
      return readingOf(content, current, vouchFor(current, text));
    }
    const uncovered =
      text === version.unaccepted || (!isBlank(unaccepted) && saysTheSame(unaccepted, current));
    const wasNeverRead = text === null && others.every(isBlank);
    if (!uncovered && !wasNeverRead) acceptance.hold(slot);
    const vouched = vouchFor(accepted, version.text);
    if (current.faulty) {
      return readingOf(content, current, [
        ...others.map((other) => doubt(other, true)),
        ...vouchFor(current, text),
      ]);
    }
    const doubted = uncovered || isBlank(unaccepted) ? [current] : [unaccepted, current];
    const parts = [...vouched, ...doubted.map((source) => doubt(source, source.faulty))];
    const why = uncovered ? "uncovered" : changeOf(version, text);
    const changes = describeChanges(uncovered ? [accepted] : others, current);
    return readingOf(content, current, parts, { file: slot.file, why, changes, text });
  };

  return () => {
    const content = watch();
    const version = acceptance.inForce(slot, textOf(content));
    if (content !== last?.content || version !== last.version) {
      const reading = read(content, version);
      last = { content, reading, version: acceptance.inForce(slot, textOf(content)) };
    }
    return last.reading;
  };
}

function doubt(source: Source, faulty: boolean): Part {
  return { source, standing: faulty ? "faulty" : "tighten-only" };
}

function saysTheSame(a: Source, b: Source): boolean {
  return a === b || (!a.faulty && !b.faulty && JSON.stringify(a.config) === JSON.stringify(b.config));
}

function changeOf(version: Version, text: string | null): Pending["why"] {
  if (text === null) return "removed";
  return (version.unaccepted ?? version.text) === null ? "appeared" : "changed";
}

/** Gives the parts for a version that somebody stands behind: itself, or if faulty the last good one too. */
function keepLastGood(slot: Slot, records: Records): (source: Source, text: string | null) => Part[] {
  let good: string | null | undefined;
  return (source, text) => {
    // An editor empties or removes a file on its way to saving it, so a blank one is not worth keeping.
    if (isBlank(source)) return [];
    good ??= records.read(nameOf(slot), "good")?.text;
    if (source.faulty) return [parseSource(slot, good ?? null), source].map((part) => doubt(part, true));
    if (text !== good) records.write(nameOf(slot), "good", { text, revision: "" });
    good = text;
    return [{ source, standing: "trusted" }];
  };
}

const PENDING: Readonly<Record<Pending["why"], string>> = {
  uncovered: "pi has not asked whether to trust this project, so this file only tightens",
  appeared: "This file appeared during a session, so it only tightens",
  changed: "This file changed during a session, so the change only tightens",
  removed: "This file was removed during a session, so its rules still hold",
};

function readingOf(content: Content, current: Source, parts: readonly Part[], pending?: Pending): Reading {
  const { slot } = current;
  const problems = [...current.problems];
  if (pending) {
    const message = `${PENDING[pending.why]} until you run "/permission-system accept".`;
    problems.push({ severity: "warning", file: slot.file, message });
  }
  return { slot, exists: content.kind !== "missing", current, parts, problems, pending };
}
