import { inspect } from "node:util";
import { type Flavour, hostFlavour } from "./flavour.ts";

/** A shell or pi would expand these. Taken literally, they name another directory than the caller means. */
const UNEXPANDED = /^(?:~|\$HOME\b|\$\{HOME\}|file:\/)/;

/**
 * Checks a directory that a caller gave as the option `name`, and throws if it is none. A relative one starts from
 * the directory of this process.
 */
export function absoluteDirectory(given: unknown, name: string, flavour: Flavour = hostFlavour): string {
  if (typeof given === "string" && given !== "" && !given.includes("\0")) {
    if (flavour.path.isAbsolute(given)) return given;
    if (flavour.name === hostFlavour.name && !UNEXPANDED.test(given)) return flavour.path.resolve(given);
  }
  throw new TypeError(`"${name}" must be the absolute path of a directory, and is ${inspect(given)}.`);
}
