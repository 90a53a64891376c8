/** Walks a value along the few JSON Schema keywords that the config uses, and keeps what fits. */
import { likelyName } from "./likely.ts";

export interface Schema {
  readonly description?: string;
  readonly type?: string;
  readonly enum?: readonly string[];
  readonly const?: unknown;
  readonly anyOf?: readonly Schema[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema | undefined>>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: readonly string[];
  readonly minimum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly $defs?: Readonly<Record<string, Schema>>;
  readonly $ref?: string;
}

export type JsonPath = readonly (string | number)[];

export interface Misfit {
  readonly path: JsonPath;
  readonly cause: string;
}

/** `value` is the part that fits, or undefined if none does. */
export interface Fit {
  readonly value: unknown;
  readonly misfits: readonly Misfit[];
}

interface Place {
  readonly path: JsonPath;
  readonly defs?: Schema["$defs"];
}

const DEEPEST = 64;

export function conform(schema: Schema, value: unknown, place: Place = { path: [] }): Fit {
  if (place.path.length > DEEPEST) return misfit(place, `is nested more than ${DEEPEST} levels deep`);
  if (schema.$ref !== undefined) {
    const defs = schema.$defs ?? place.defs;
    return conform(defs?.[schema.$ref] ?? {}, value, { ...place, defs });
  }
  if (!hasTypeOf(schema, value)) return wrongValue(schema, value, place);
  if (schema.anyOf) return closest(schema.anyOf, value, place);
  if (schema.items && Array.isArray(value)) return conformList(schema.items, value, place);
  if (schema.type === "object" && isObject(value)) return conformObject(schema, value, place);
  return conformScalar(schema, value, place);
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function hasTypeOf(schema: Schema, value: unknown): boolean {
  if (schema.anyOf) return schema.anyOf.some((branch) => hasTypeOf(branch, value));
  if (schema.enum) return typeof value === "string";
  if (schema.$ref !== undefined || schema.type === "object") return isObject(value);
  if (schema.type === "array") return Array.isArray(value);
  if (schema.type === "integer") return Number.isInteger(value);
  return schema.type === undefined || schema.type === typeof value;
}

/** The branch that the writer most likely meant: one that keeps something, with the fewest misfits. */
function closest(branches: readonly Schema[], value: unknown, place: Place): Fit {
  const cost = (fit: Fit): number => fit.misfits.length + (fit.value === undefined ? 1.5 : 0);
  return branches
    .filter((branch) => hasTypeOf(branch, value))
    .map((branch) => conform(branch, value, place))
    .reduce((best, fit) => (cost(fit) < cost(best) ? fit : best));
}

function conformList(items: Schema, list: readonly unknown[], place: Place): Fit {
  const fits = list.map((item, index) => conform(items, item, inside(place, index)));
  return {
    value: fits.map((fit) => fit.value).filter((item) => item !== undefined),
    misfits: fits.flatMap((fit) => fit.misfits),
  };
}

function conformObject(schema: Schema, object: Record<string, unknown>, place: Place): Fit {
  const fits = Object.entries(object).map(
    ([key, item]) => [key, conformProperty(schema, key, item, inside(place, key))] as const,
  );
  const kept = Object.fromEntries(
    fits.flatMap(([key, { value }]) => (value === undefined ? [] : [[key, value]])),
  );
  const required = schema.required ?? [];
  const absent = required.filter((key) => !Object.hasOwn(object, key));
  return {
    value: required.every((key) => Object.hasOwn(kept, key)) ? kept : undefined,
    misfits: [
      ...fits.flatMap(([, fit]) => fit.misfits),
      ...absent.map((key) => ({ path: place.path, cause: `lacks the key "${key}"` })),
    ],
  };
}

function conformProperty(schema: Schema, key: string, value: unknown, place: Place): Fit {
  const { properties = {}, additionalProperties } = schema;
  const own = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
  if (typeof own === "object") return conform(own, value, place);
  const known = Object.keys(properties);
  const likely = likelyName(key, known);
  if (likely) return misfit(place, `is not a known key. Did you mean "${likely}"?`);
  return misfit(
    place,
    place.path.length > 1 ? `is not a known key. Use ${oneOf(known)}` : "is not a known key",
  );
}

function conformScalar(schema: Schema, value: unknown, place: Place): Fit {
  if (typeof value === "string") return conformText(schema, value, place);
  const fits =
    typeof value === "number" ? value >= (schema.minimum ?? value) : (schema.const ?? value) === value;
  return fits ? { value, misfits: [] } : wrongValue(schema, value, place);
}

function conformText(schema: Schema, value: string, place: Place): Fit {
  const { minLength = 0, maxLength = Infinity } = schema;
  if (value.length < minLength) return misfit(place, "must not be empty");
  if (value.length > maxLength && [...value].length > maxLength) {
    return misfit(place, `is longer than ${maxLength} characters`);
  }
  if (!schema.enum) return { value, misfits: [] };
  const meant = value.trim().toLowerCase();
  return schema.enum.includes(meant) ? { value: meant, misfits: [] } : wrongValue(schema, value, place);
}

function wrongValue(schema: Schema, value: unknown, place: Place): Fit {
  const expected = [...new Set(expectations(schema))];
  return misfit(place, `must be ${listed(expected)}, not ${shown(value)}${hint(schema, value)}`);
}

function expectations(schema: Schema): string[] {
  if (schema.anyOf) return schema.anyOf.flatMap(expectations);
  if (schema.enum) return schema.enum.map((name) => `"${name}"`);
  if (schema.const !== undefined) return [String(schema.const)];
  if (schema.type === "integer") return [`a whole number of at least ${schema.minimum}`];
  if (schema.type === "boolean") return ["true", "false"];
  if (schema.type === "string") return ["a string"];
  return [schema.type === "array" ? "a list" : "an object"];
}

const SYNONYMS = {
  deny: /^(?:block|reject|forbid|never|deni)/i,
  ask: /^(?:prompt|confirm)/i,
  allow: /^allow/i,
};

function hint(schema: Schema, value: unknown): string {
  if (typeof value !== "string") return "";
  if (schema.type === "array") return ". Put it in [brackets]";
  if (schema.type === "boolean" && /^(?:true|false)$/.test(value)) return ". Remove the quotes";
  if (schema.type === "integer" && /^\d+$/.test(value)) return ". Remove the quotes";
  const names = schema.enum ?? [];
  const synonym = Object.entries(SYNONYMS).find(([name, words]) => names.includes(name) && words.test(value));
  const likely = synonym?.[0] ?? likelyName(value, names);
  return likely ? `. Did you mean "${likely}"?` : "";
}

function shown(value: unknown): string {
  if (Array.isArray(value)) return "a list";
  if (isObject(value)) return "an object";
  return typeof value === "string" ? quoted(value) : String(value);
}

/** Short, and with its control characters escaped. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text);
}

function oneOf(names: readonly string[]): string {
  return listed(names.map(quoted));
}

function listed(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} or ${items.at(-1)}` : items.join("");
}

function inside(place: Place, key: string | number): Place {
  return { ...place, path: [...place.path, key] };
}

function misfit({ path }: Place, cause: string): Fit {
  return { value: undefined, misfits: [{ path, cause }] };
}
