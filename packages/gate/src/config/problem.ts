/** Something to tell the user about a policy file. Only a fault changes how its scope is read. */
export interface Problem {
  readonly severity: "fault" | "warning" | "notice";
  readonly file: string;
  readonly line?: number | undefined;
  readonly message: string;
  /** The file does not count, because pi does not trust the project. */
  readonly skipped?: true | undefined;
}

export function describeProblem({ file, line, message }: Problem): string {
  return `${file}${line ? `:${line}` : ""}: ${message}`;
}
