/** Whether a process has this id, also one of another user's. */
export function isRunning(pid: number): boolean {
  try {
    // Zero and negative numbers stand for groups of processes.
    return pid > 0 && process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
