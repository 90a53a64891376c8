/**
 * Node cannot find pi's own packages: only pi's module loader can, and it loads only the entry file. So the
 * entry file passes in everything that needs those packages, and Node loads the rest of the gate directly.
 */
export interface Loader {
  readonly piDirectory: string;
  /** The directory that holds all the `@pi-permissions` packages, in a checkout or an install. */
  readonly packagesDirectory: string;
  readonly tui: Pick<typeof import("@earendil-works/pi-tui"), "Text" | "matchesKey">;
  dialog(): Promise<typeof import("./dialog/index.ts")>;
  sequentialTools(): Promise<typeof import("./sequential-tools.ts")>;
  containedBash(): Promise<typeof import("./contained-bash.ts")>;
  bashCwd(): Promise<typeof import("@pi-permissions/pi-bash-cwd")>;
}
