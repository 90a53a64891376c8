export type Mode = "plan" | "careful" | "normal" | "yolo";

/** What each mode does, from the strictest to the loosest. */
export const MODES: Readonly<Record<Mode, string>> = {
  plan: "whatever may change something is refused",
  careful: "whatever may change something asks",
  normal: "the policy decides",
  yolo: "what would ask runs; denies hold",
};

const NAMES = Object.keys(MODES);

export const MODE_LIST: string = NAMES.join(", ");

export function isMode(value: unknown): value is Mode {
  return typeof value === "string" && NAMES.includes(value);
}

export function checkMode(mode: Mode): Mode {
  if (!isMode(mode)) throw new TypeError(`"mode" must be one of ${MODE_LIST}.`);
  return mode;
}

export function stricterMode(a: Mode, b: Mode): Mode {
  return NAMES.indexOf(b) < NAMES.indexOf(a) ? b : a;
}
