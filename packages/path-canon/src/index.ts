/** Turns a path as it was spelt into the file that the kernel would open. */
export { absoluteDirectory } from "./directory.ts";
export type { Disk, DiskEntry, Entry } from "./disk.ts";
export { contains, type Flavour, hostFlavour, posix, windows } from "./flavour.ts";
export { expandHome, homeDirectory } from "./home.ts";
export { type DirectoryEntry, decodePath, encodePath, listDirectory } from "./names.ts";
export { createPaths, type Paths, type Resolution } from "./paths.ts";
export { isRunning } from "./process.ts";
export { toolPath, workingDirectory } from "./spelling.ts";
export { yieldIfDue } from "./yield.ts";
