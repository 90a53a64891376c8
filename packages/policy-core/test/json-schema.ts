/** Generates the config's JSON Schema. The `schema` script prints it, and a test compares it with the file. */
import { toJsonSchema } from "@valibot/to-json-schema";
import { ConfigSchema } from "../src/config/schema.ts";

export const jsonSchema = {
  title: "pi-permission-system config",
  ...toJsonSchema(ConfigSchema, {
    target: "draft-2020-12",
    // JSON Schema counts a string's length in code points, but the converter has no case for this check.
    overrideAction: ({ valibotAction: action, jsonSchema }) =>
      action.type === "max_code_points" ? { ...jsonSchema, maxLength: action.requirement } : undefined,
  }),
};
