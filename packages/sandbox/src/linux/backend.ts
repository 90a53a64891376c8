import type { StartBackend } from "../backend.ts";
import { unavailable } from "../status.ts";

export const startLinux: StartBackend = async () => unavailable("The Linux sandbox is not built.", "Update.");
