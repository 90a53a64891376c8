/** Finds the secrets that are named by a neighbour: in a list of arguments, or in a pair of a name and a value. */
import { HEADER_NAME, isSecretName, secretSpans } from "./secrets.ts";
import type { Span } from "./words.ts";

/** Where a list stands in the object that holds it. */
export interface ListContext {
  readonly key?: string | undefined;
  /** The value of a neighbouring field that names a program. */
  readonly program?: string | undefined;
}

export const PROGRAM_KEYS: readonly string[] = ["command", "cmd", "program", "executable"];

/** For each item, the parts of it that are secret. */
export function secretsInList(items: readonly string[], context: ListContext): Span[][] {
  const spans = secretsInArguments(items, context);
  return items.map((item, index) =>
    item !== "" && namesNextItem(items[index - 1] ?? "", items.length === 2)
      ? [[0, item.length]]
      : (spans[index] ?? []),
  );
}

/** In a list that is longer than a pair, only the name of a header or a variable is taken for a name. */
function namesNextItem(item: string, isPair: boolean): boolean {
  if (!/^\w[\w.-]*$/.test(item) || !namesSecret(item)) return false;
  return isPair || HEADER_NAME.test(item) || item === item.toUpperCase();
}

const NOT_IN_A_WORD = /[\s"'`\\;&|<>()]/g;
/** In a list under such a key, each item is one name with one value, even if the value has spaces. */
const HOLDS_SETTINGS = /env|header/i;

/** Writes the list as a command line, so that all that is known about command lines applies to it. */
function secretsInArguments(items: readonly string[], { key = "", program = "" }: ListContext): Span[][] {
  let line = program;
  const starts = items.map((item) => {
    const word = item.replace(NOT_IN_A_WORD, "%");
    const isOneWord = item !== "" && (word === item || item.startsWith("-") || HOLDS_SETTINGS.test(key));
    const start = line.length + (isOneWord ? 1 : 2);
    line += isOneWord ? ` ${word}` : ` '${item.replaceAll("'", "%")}'`;
    return start;
  });
  const spans = secretSpans(line);
  return starts.map((offset, index) =>
    spans
      .map(
        ([start, end]): Span => [
          Math.max(start - offset, 0),
          Math.min(end - offset, items[index]?.length ?? 0),
        ],
      )
      .filter(([start, end]) => start < end),
  );
}

const NAME_KEY = /(?:name|key|header|var|variable|option|flag|field|param|parameter|label|^k|^id)$/i;
const VALUE_KEY = /(?:values?|^val|^v|^text|^data|^content)$/i;
const LONGEST_NAME = 200;

/** The keys that hold a secret because another field names one, as in `{ name: "DB_PASSWORD", value: "…" }`. */
export function secretValueKeys(keys: readonly string[], valueAt: (key: string) => unknown): string[] {
  const values = keys.filter((key) => VALUE_KEY.test(key));
  const isSecret = values.length > 0 && keys.some((key) => NAME_KEY.test(key) && namesSecret(valueAt(key)));
  return isSecret ? values : [];
}

/** Only the part after the last dot counts, so `db.password` names a secret and the file `token.ts` does not. */
function namesSecret(name: unknown): boolean {
  if (typeof name !== "string" || name.length > LONGEST_NAME) return false;
  return isSecretName(name.slice(name.lastIndexOf(".") + 1));
}
