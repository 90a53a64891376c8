import { defineConfig } from "vitest/config";

// Many tests start a real pi, bash or git. The time-outs only catch a hang.
export default defineConfig({ test: { testTimeout: 120_000, hookTimeout: 120_000 } });
