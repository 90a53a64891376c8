import type { Paths } from "@pi-permissions/path-canon";

const BASH = /^r?bash(?:-?[\d.]+)?(?:\.exe)?$/i;

export function shellName(shell: string): string {
  return shell.split(/[/\\]/).at(-1) ?? shell;
}

/** Whether a shell's path or name means bash. A symbolic link counts as its target, whatever its own name. */
export function isBash(shell: string, paths: Paths): boolean {
  if (shellName(shell) === shell) return BASH.test(shell);
  const real = paths.resolve(shell);
  return real.kind === "resolved" && BASH.test(shellName(real.path));
}
