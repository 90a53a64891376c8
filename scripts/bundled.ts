/** Each of these libraries takes 10 ms to load by itself, so the small part that we use goes into our bundles. */
export const BUNDLED: readonly string[] = ["valibot", "jsonc-parser"];

/** A library's ES module build is preferred, because that is the only one of jsonc-parser that can be bundled. */
export const RESOLVE = { mainFields: ["module", "main"] };

/** Every file costs time, so all that an entry loads at once goes into one. */
export const ONE_FILE_AT_START = { groups: [{ name: "start", tags: ["$initial" as const] }] };
