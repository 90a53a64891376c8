import type { LogEntry } from "./entry.ts";
import { appender, type Rotation } from "./file.ts";
import { addFields, jsonLine, maskAndCut } from "./line.ts";

export interface LogOptions {
  readonly reviewFile: string;
  readonly debugFile?: string | undefined;
  /** Written on every line. Defaults to `pi-permission-system`. */
  readonly extension?: string | undefined;
  /** Called before each write, so that a change applies at once. */
  readonly settings?: (() => LogSettings) | undefined;
  /** Called when a file cannot be written. It is not called again until a write has succeeded. */
  readonly warn?: ((message: string) => void) | undefined;
  readonly rotation?: Rotation | undefined;
}

export interface LogSettings {
  /** Default true. */
  readonly permissionReviewLog?: boolean | undefined;
  /** Default false. */
  readonly debugLog?: boolean | undefined;
  /** Default 1000. */
  readonly reviewLogFieldMaxWidth?: number | undefined;
}

/** No method throws, and none leaves a file open. */
export interface Log {
  review(entry: LogEntry): void;
  debug(event: string, details?: object): void;
  /** The log for an authorizer. Its entries carry its name, and cannot be mistaken for the gate's. */
  forAuthorizer(name: string): AuthorizerLog;
  /** @deprecated Use `forAuthorizer`. */
  forLink(name: string): AuthorizerLog;
}

export interface AuthorizerLog {
  review(event: string, details?: object): void;
  debug(event: string, details?: object): void;
}

/** @deprecated Use `AuthorizerLog`. */
export type LinkLog = AuthorizerLog;

const DEFAULT_WIDTH = 1000;
const DEBUG_WIDTH = 100_000;
const EVENT_WIDTH = 200;
const DEFAULT_ROTATION: Rotation = { fileBytes: 16 * 2 ** 20, keptBytes: 64 * 2 ** 20 };

const GATE_EVENT =
  /^\s*(?:permission_request|forwarded_permission|authorizer_|config\.|project_trust|child_node)/i;

type Write = (event: string, details: unknown, author: Author) => void;
type Author = "gate" | "free-form" | { readonly authorizer: string };

/** Touches no file until there is something to write. */
export function openLog(options: LogOptions): Log {
  if (typeof options?.reviewFile !== "string" || options.reviewFile === "")
    throw new TypeError('openLog needs "reviewFile", the path of the log.');
  const review = stream("review", options.reviewFile, options);
  const debug = options.debugFile === undefined ? () => {} : stream("debug", options.debugFile, options);
  const forAuthorizer = (authorizer: string): AuthorizerLog => ({
    review: (event, details) => review(event, details, { authorizer }),
    debug: (event, details) => debug(event, details, { authorizer }),
  });
  return {
    review: (entry) => review(entry?.event, entry, "gate"),
    debug: (event, details) => debug(event, details, "free-form"),
    forAuthorizer,
    forLink: forAuthorizer,
  };
}

function stream(name: "review" | "debug", file: string, options: LogOptions): Write {
  const { extension = "pi-permission-system", rotation = DEFAULT_ROTATION } = options;
  const append = appender(file, rotation);
  let warned = false;
  return (event, details, author) => {
    try {
      const width = widthOf(name, options.settings?.() ?? {});
      if (width === undefined) return;
      if (event === undefined) throw new TypeError('An entry needs an "event".');
      const record = { timestamp: new Date().toISOString(), extension, stream: name, event };
      if (typeof author === "object")
        Object.assign(record, authorizerFields(author.authorizer, String(event)));
      const fields = typeof details === "object" && details !== null ? details : { details };
      addFields(record, fields, width, author === "gate");
      append(jsonLine(record));
      warned = false;
    } catch (error) {
      if (!warned)
        warn(options, `The ${name} log ${file} cannot be written, so entries are being lost: ${error}`);
      warned = true;
    }
  };
}

/** Undefined if the stream is switched off. */
function widthOf(name: "review" | "debug", settings: LogSettings): number | undefined {
  if (name === "debug") return settings.debugLog ? DEBUG_WIDTH : undefined;
  if (settings.permissionReviewLog === false) return undefined;
  return settings.reviewLogFieldMaxWidth ?? DEFAULT_WIDTH;
}

/** The details cannot overwrite a field that is set here, so an authorizer cannot supply `decidedBy`. */
function authorizerFields(name: string, event: string): object {
  const safeEvent = GATE_EVENT.test(event) ? `link.${event}` : event;
  return { event: maskAndCut(safeEvent, EVENT_WIDTH), link: name, decidedBy: undefined };
}

function warn(options: LogOptions, message: string): void {
  try {
    options.warn?.(message);
  } catch {
    // There is no other way to report this, and logging must never change a verdict.
  }
}
