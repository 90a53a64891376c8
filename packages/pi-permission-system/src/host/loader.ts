/**
 * What only pi's loader can provide. It supplies pi's own packages, which Node cannot find, so the entry
 * file hands in whatever needs them, and the rest of the gate loads without it.
 */
export interface Loader {
  readonly piDirectory: string;
  /** Holds this package and its six siblings, in a checkout and in an install alike. */
  readonly packagesDirectory: string;
  dialog(): Promise<typeof import("./dialog/index.ts")>;
  bashCwd(): Promise<typeof import("@pi-permissions/pi-bash-cwd")>;
}
