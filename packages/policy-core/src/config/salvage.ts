/**
 * Keeps the valid part of a config, and lists the faults in the rest. valibot checks each value, but objects
 * and lists are taken apart here: valibot's own would skip keys such as `constructor`, reorder the others,
 * accept a list as an object and report only the first unknown key.
 */
import * as v from "valibot";
import { jsonType, unknownKey, wrongValue } from "./messages.ts";

export type JsonPath = readonly (string | number)[];

export interface Fault {
  readonly path: JsonPath;
  readonly cause: string;
}

interface Salvaged {
  /** The valid part, or undefined if there is none. */
  readonly value: unknown;
  readonly faults: readonly Fault[];
}

/** The properties through which valibot's schemas refer to the schemas inside them. */
interface Schema extends v.GenericSchema {
  readonly wrapped?: Schema;
  readonly getter?: () => Schema;
  readonly item?: Schema;
  readonly value?: Schema;
  readonly entries?: Readonly<Record<string, Schema>>;
}

const MAX_DEPTH = 64;

export function salvage(schema: Schema, value: unknown, path: JsonPath = []): Salvaged {
  if (path.length > MAX_DEPTH) return rejected(path, `is nested more than ${MAX_DEPTH} levels deep`);
  const options = optionsOf(schema);
  const matching = options.length > 1 ? options.filter((option) => hasType(option, value)) : options;
  if (matching.length === 0) return rejected(path, wrongValue(options, value));
  // The author most likely meant the option that keeps something and has the fewest faults.
  const cost = (result: Salvaged): number => result.faults.length + (result.value === undefined ? 1.5 : 0);
  return matching
    .map((option) => salvageAs(option, value, path))
    .reduce((best, result) => (cost(result) < cost(best) ? result : best));
}

function optionsOf(schema: Schema): readonly Schema[] {
  const inner = schema.wrapped ?? schema.getter?.();
  if (inner) return optionsOf(inner);
  return schema.type === "union" && "options" in schema
    ? (schema.options as Schema[]).flatMap(optionsOf)
    : [schema];
}

function hasType({ type, expects }: Schema, value: unknown): boolean {
  return jsonType(value) === (type === "picklist" ? "string" : expects.toLowerCase());
}

function salvageAs(schema: Schema, value: unknown, path: JsonPath): Salvaged {
  if (schema.expects === "Object" || schema.expects === "Array") {
    if (!hasType(schema, value)) return rejected(path, wrongValue([schema], value));
    return schema.item
      ? salvageList(schema.item, value as unknown[], path)
      : salvageObject(schema, value as object, path);
  }
  const meant = schema.type === "picklist" && typeof value === "string" ? value.trim().toLowerCase() : value;
  const [issue] = v.safeParse(schema, meant).issues ?? [];
  if (!issue) return { value: meant, faults: [] };
  const hasOwnMessage = schema.type === "string" && issue.kind === "validation";
  return rejected(path, hasOwnMessage ? issue.message : wrongValue([schema], value));
}

function salvageList(schema: Schema, list: readonly unknown[], path: JsonPath): Salvaged {
  const items = list.map((item, index) => salvage(schema, item, [...path, index]));
  return {
    value: items.map((item) => item.value).filter((value) => value !== undefined),
    faults: items.flatMap((item) => item.faults),
  };
}

function salvageObject({ entries = {}, value: anyKey }: Schema, object: object, path: JsonPath): Salvaged {
  const known = Object.keys(entries);
  const kept = new Map<string, unknown>();
  const faults = Object.entries(object).flatMap(([key, item]) => {
    const schema = known.includes(key) ? entries[key] : anyKey;
    if (!schema) return { path: [...path, key], cause: unknownKey(key, known, path.length > 0) };
    const result = salvage(schema, item, [...path, key]);
    if (result.value !== undefined) kept.set(key, result.value);
    return result.faults;
  });
  const required = known.filter((key) => entries[key]?.type !== "exact_optional");
  const absent = required.filter((key) => !Object.hasOwn(object, key));
  return {
    value: required.every((key) => kept.has(key)) ? Object.fromEntries(kept) : undefined,
    faults: [...faults, ...absent.map((key) => ({ path, cause: `lacks the key "${key}"` }))],
  };
}

function rejected(path: JsonPath, cause: string): Salvaged {
  return { value: undefined, faults: [{ path, cause }] };
}
