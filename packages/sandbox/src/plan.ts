/**
 * What one command may do to the machine. It is plain data, and every path in it is absolute and real.
 *
 * A path stands for itself and everything beneath it. The longest path that holds a file decides, and where two
 * lists name the same path, the stricter list does. A file that no path holds is read-only.
 */
export interface Plan {
  readonly writable?: readonly string[] | undefined;
  /** These can be read, but not changed, replaced or renamed. */
  readonly readOnly?: readonly string[] | undefined;
  /** These can be neither read nor changed, and renaming a parent does not uncover them. */
  readonly hidden?: readonly string[] | undefined;
  /** Files that the command sees with the content of another file, and cannot change. */
  readonly substitutes?: readonly { readonly path: string; readonly source: string }[] | undefined;
  /** Variables that are added to the command's environment. */
  readonly env?: Readonly<Record<string, string>> | undefined;
  /** Ports of the machine's own loopback that the command reaches at the same port inside the sandbox. */
  readonly hostPorts?: readonly number[] | undefined;
}

/** Where a command wants to connect. */
export interface Destination {
  readonly host: string;
  readonly port: number;
}

/** Decides whether a command may connect. The connection waits for the answer, and a rejection refuses it. */
export type AllowHost = (destination: Destination) => boolean | Promise<boolean>;
