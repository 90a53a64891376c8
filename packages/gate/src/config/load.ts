/** Decides which versions of a policy file count right now, and how far each is trusted. */
import type { Trust } from "@pi-permissions/policy-core";
import type { Acceptance } from "./acceptance.ts";
import { describeChanges } from "./changes.ts";
import { type ConfigLocation, nameOf } from "./location.ts";
import { isBlank, type ParsedFile, parseContent, parseText } from "./parse.ts";
import type { Problem } from "./problem.ts";
import type { State, Version } from "./state.ts";
import { type Content, contentOf, contentText, type Look, watchFile } from "./watch.ts";

/** A change to a policy file that the agent could have made. It can only tighten the policy until a human accepts it. */
export interface PendingChange {
  readonly file: string;
  /** `uncovered` means that the file was there from the start, but nobody was asked to trust the project. */
  readonly why: "uncovered" | "appeared" | "changed" | "removed";
  /** What accepting it would change. Each line starts with `+` or `-`. */
  readonly changes: readonly string[];
  /** The text that `changes` describes. Accepting applies to this text, even if the file has changed again. */
  readonly text: string | null;
}

export interface LoadedFile {
  readonly location: ConfigLocation;
  readonly exists: boolean;
  /** The symbolic link on the way to the file that leads nowhere. */
  readonly brokenLink: string | undefined;
  /** The file as it is on disk. */
  readonly current: ParsedFile;
  /** The versions of it that count. They may include earlier ones. */
  readonly versions: readonly ActiveVersion[];
  readonly problems: readonly Problem[];
  readonly pending?: PendingChange | undefined;
}

export type Loader = (look?: Look) => LoadedFile;

interface ActiveVersion {
  readonly parsed: ParsedFile;
  readonly trust: Trust;
}

/** Follows a file that needs nobody's acceptance. The result is the same object until the file changes. */
export function followTrusted(location: ConfigLocation, state: State, trust: Trust): Loader {
  const watch = watchLocation(location);
  const withLastGood = keepLastGood(location, state, trust);
  let last: { content: Content; loaded: LoadedFile } | undefined;
  return (look) => {
    const content = watch(look);
    if (content !== last?.content) {
      const current = parseContent(location, content);
      last = { content, loaded: loadedFile(content, current, withLastGood(current, contentText(content))) };
    }
    return last.loaded;
  };
}

/** Follows a file of which only an accepted version may loosen the policy. */
export function followAccepted(location: ConfigLocation, state: State, acceptance: Acceptance): Loader {
  const watch = watchLocation(location);
  const withLastGood = keepLastGood(location, state, "trusted");
  let last: { content: Content; version: Version; loaded: LoadedFile } | undefined;

  /**
   * Compares three versions: the accepted one, the one that was there at the start if nobody was asked to trust it,
   * and the one on disk. If they say the same, the file counts in full. Otherwise the accepted version counts in
   * full and the others can only tighten it, so that an edit never removes a deny.
   */
  const load = (content: Content, version: Version): LoadedFile => {
    const text = contentText(content);
    const current = parseContent(location, content);
    const isUnchanged = text === version.text && content.kind !== "unreadable";
    const accepted = isUnchanged ? current : parseText(location, version.text);
    const unaccepted = parseText(location, version.unaccepted ?? null);
    const earlier = isBlank(unaccepted) ? [accepted] : [accepted, unaccepted];
    if (earlier.every((other) => saysTheSame(other, current))) {
      acceptance.keepEquivalent(location, text);
      return loadedFile(content, current, withLastGood(current, text));
    }
    const isAsAtStart =
      text === version.unaccepted || earlier.slice(1).some((other) => saysTheSame(other, current));
    const wasNeverRead = text === null && earlier.every(isBlank);
    if (!isAsAtStart && !wasNeverRead) acceptance.hold(location, text);
    // A file that has never been accepted needs a last good version too.
    if (isAsAtStart && isBlank(accepted)) withLastGood(current, text);
    const acceptedVersions = withLastGood(accepted, version.text);
    if (current.faulty)
      return loadedFile(content, current, [...earlier.map(asFaulty), ...withLastGood(current, text)]);

    const tightening = [...(isAsAtStart ? [] : earlier.slice(1)), current].map(asTightening);
    const why = isAsAtStart ? "uncovered" : kindOfChange(version, text);
    const changes = describeChanges(isAsAtStart ? [accepted] : earlier, current);
    return loadedFile(content, current, [...acceptedVersions, ...tightening], {
      file: location.file,
      why,
      changes,
      text,
    });
  };

  return (look) => {
    const content = watch(look);
    if (content !== last?.content) acceptance.notice(location, contentText(content));
    const version = acceptance.inForce(location, contentText(content));
    if (content !== last?.content || version !== last.version) {
      const loaded = load(content, version);
      last = { content, loaded, version: acceptance.inForce(location, contentText(content)) };
    }
    return last.loaded;
  };
}

function watchLocation({ file, isDirectory, bytes }: ConfigLocation): (look?: Look) => Content {
  const given = bytes && contentOf(bytes.length, () => bytes);
  return given ? () => given : watchFile(file, isDirectory);
}

function asFaulty(parsed: ParsedFile): ActiveVersion {
  return { parsed, trust: "faulty" };
}

function asTightening(parsed: ParsedFile): ActiveVersion {
  return { parsed, trust: parsed.faulty ? "faulty" : "tighten-only" };
}

function saysTheSame(a: ParsedFile, b: ParsedFile): boolean {
  return a === b || (!a.faulty && !b.faulty && JSON.stringify(a.config) === JSON.stringify(b.config));
}

function kindOfChange(version: Version, text: string | null): PendingChange["why"] {
  if (text === null) return "removed";
  return (version.unaccepted ?? version.text) === null ? "appeared" : "changed";
}

/**
 * Returns a function that remembers each good version. For a faulty version it adds the last good one, whose denies
 * then still apply.
 */
function keepLastGood(
  location: ConfigLocation,
  state: State,
  trust: Trust,
): (parsed: ParsedFile, text: string | null) => ActiveVersion[] {
  let good: string | null | undefined;
  return (parsed, text) => {
    // An editor may empty or remove a file while it saves, so a blank file does not replace the last good one.
    if (isBlank(parsed)) return [];
    good ??= state.read(nameOf(location), "good")?.text;
    if (parsed.faulty) return [parseText(location, good ?? null), parsed].map(asFaulty);
    if (text !== good) state.write(nameOf(location), "good", { text, revision: "" });
    good = text;
    return [{ parsed, trust }];
  };
}

const PENDING: Readonly<Record<PendingChange["why"], string>> = {
  uncovered: "pi has not asked whether to trust this project, so this file only tightens",
  appeared: "This file appeared during a session, so it only tightens",
  changed: "This file changed during a session, so the change only tightens",
  removed: "This file was removed during a session, so its rules still hold",
};

const ABOVE = "This file is above the project, and pi has not asked whether to trust it, so it only tightens";

function loadedFile(
  content: Content,
  current: ParsedFile,
  versions: readonly ActiveVersion[],
  pending?: PendingChange,
): LoadedFile {
  const { location } = current;
  const problems = [...current.problems];
  if (pending) {
    const isAbove = pending.why === "uncovered" && location.directory !== undefined;
    const message = `${isAbove ? ABOVE : PENDING[pending.why]} until you run "/permission-system accept".`;
    problems.push({ severity: "warning", file: location.file, message });
  }
  const brokenLink = content.kind === "unreadable" ? content.brokenLink : undefined;
  return { location, exists: content.kind !== "missing", brokenLink, current, versions, problems, pending };
}
