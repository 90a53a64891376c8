import type { Problem } from "./problem.ts";

export type KeyPath = readonly (string | number)[];

export interface Position {
  readonly line: number;
  /** Gives the order of the entries. An object cannot keep it, because it moves keys such as "7" to the front. */
  readonly offset: number;
}

/** A parsed file, before anything is known of what it means. */
export interface Document {
  readonly value: unknown;
  /** Where the entry at `path` is written, or else the nearest entry around it. */
  locate(path: KeyPath): Position | undefined;
  readonly problems: readonly Omit<Problem, "file">[];
}

export type Mapping = Record<string, unknown>;

export function isMapping(value: unknown): value is Mapping {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The mapping has no prototype, so that `__proto__` is a key like any other. */
export function emptyMapping(): Mapping {
  return Object.create(null);
}

/** The limit on nesting. No real config reaches it, and it keeps the parsers from overflowing the stack. */
export const MAX_DEPTH = 32;

/** Collects a document's entries with their positions, for either format. */
export interface DocumentBuilder {
  add(parent: Mapping | unknown[], key: string, value: unknown, position: Position): void;
  fault(line: number, message: string): void;
  finish(value: unknown): Document;
}

/** `lostDeny` is the severity of a repeated key whose first value holds a deny that the second does not repeat. */
export function buildDocument(lostDeny: "fault" | "warning" = "warning"): DocumentBuilder {
  const positions = new Map<unknown, Map<string, Position>>();
  const problems: Omit<Problem, "file">[] = [];

  return {
    fault: (line, message) => void problems.push({ severity: "fault", line, message }),
    add(parent, name, value, position) {
      const key = Array.isArray(parent) ? String(parent.length) : name;
      const known = positions.get(parent) ?? new Map<string, Position>();
      const earlier = known.get(key);
      if (earlier) {
        const effect = `so the first, on line ${earlier.line}, is ignored. Merge the two or remove one.`;
        const [first, second] = [(parent as Mapping)[key], value].map((one) => JSON.stringify(one));
        const severity = first !== second && /"deny"/i.test(first ?? "") ? lostDeny : "warning";
        problems.push({
          severity,
          line: position.line,
          message: `${JSON.stringify(key)} is given twice, ${effect}`,
        });
      }
      positions.set(parent, known.set(key, { line: position.line, offset: (earlier ?? position).offset }));
      (parent as Mapping)[key] = value;
    },
    finish: (value) => ({
      value,
      problems,
      locate(path) {
        let node = value;
        let found: Position | undefined;
        for (const key of path) {
          const position = positions.get(node)?.get(String(key));
          if (!position) break;
          found = position;
          node = (node as Mapping)[key];
        }
        return found;
      },
    }),
  };
}
