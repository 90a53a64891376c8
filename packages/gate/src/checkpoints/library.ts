/** The gate loads recovery's check for losses at start. Through this file, its checkpoints load only on first use. */
export { openCheckpoints } from "@pi-permissions/recovery";
export { isPlaceholder } from "@pi-permissions/sandbox";
