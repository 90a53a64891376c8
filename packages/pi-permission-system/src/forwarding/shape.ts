/** Reads untrusted JSON into typed values. A fault throws and names its field; unknown fields are dropped. */

/** Invariant, so that a reader stops compiling when its type gains a field or a variant. */
export interface Shape<in out T> {
  read(value: unknown, field: string): T;
}

function scalar<T>(expected: string, fits: (value: unknown) => boolean): Shape<T> {
  return {
    read(value, field) {
      if (!fits(value)) throw new Error(`${field} is not ${expected}`);
      return value as T;
    },
  };
}

export const text: Shape<string> = scalar("text", (value) => typeof value === "string");
export const flag: Shape<boolean> = scalar("true or false", (value) => typeof value === "boolean");
export const count: Shape<number> = scalar(
  "a whole number",
  (value) => Number.isSafeInteger(value) && (value as number) >= 0,
);
export const anything: Shape<unknown> = { read: (value) => value };

const array = scalar<unknown[]>("a list", Array.isArray);
const object = scalar<Record<string, unknown>>(
  "an object",
  (value) => typeof value === "object" && value !== null && !Array.isArray(value),
);

export function oneOf<const T extends string>(...choices: T[]): Shape<T> {
  return scalar(`one of ${choices.join(", ")}`, (value) => choices.includes(value as T));
}

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return { read: (value, field) => (value === undefined ? undefined : shape.read(value, field)) };
}

export function nullable<T>(shape: Shape<T>): Shape<T | null> {
  return { read: (value, field) => (value === null ? null : shape.read(value, field)) };
}

export function textOr<T>(shape: Shape<T>): Shape<string | T> {
  return { read: (value, field) => (typeof value === "string" ? value : shape.read(value, field)) };
}

export function listOf<T>(shape: Shape<T>): Shape<readonly T[]> {
  return {
    read: (value, field) => array.read(value, field).map((item, at) => shape.read(item, `${field}[${at}]`)),
  };
}

type Fields<T> = { readonly [Key in keyof Required<T>]: Shape<T[Key]> };

export function record<T>(fields: Fields<T>): Shape<T> {
  const shapes = Object.entries<Shape<unknown>>(fields as Record<string, Shape<unknown>>);
  return {
    read(value, field) {
      const given = object.read(value, field);
      const read = shapes.map(([key, shape]) => [key, shape.read(given[key], `${field}.${key}`)]);
      return Object.fromEntries(read.filter(([, item]) => item !== undefined));
    },
  };
}

/** A union, told apart by `kind`. */
export function variants<T extends { readonly kind: string }>(
  kinds: { readonly [Kind in T["kind"]]: Fields<Omit<Extract<T, { kind: Kind }>, "kind">> },
): Shape<T> {
  const known = oneOf<T["kind"]>(...Object.keys(kinds));
  return {
    read(value, field) {
      const kind = known.read(object.read(value, field).kind, `${field}.kind`);
      return { kind, ...record(kinds[kind]).read(value, field) } as unknown as T;
    },
  };
}
