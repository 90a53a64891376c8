/** A tool call, as the live gate sees it or as the command line describes it. */
export interface ToolCall {
  readonly toolName: string;
  readonly input: Readonly<Record<string, unknown>>;
}
