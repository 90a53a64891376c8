/** The host is the agent program whose tool calls are gated. This is all that the gate knows about it. */

export interface Directories {
  /** The project's directory. */
  readonly cwd: string;
  readonly home: string;
}

/** Describes a host. Every path in the description is absolute. */
export interface Host extends LiveHost {
  /** What messages call the host. */
  readonly name: string;
  /** A tool that is not listed is decided by its name, and by its `path` argument if it has one. */
  readonly tools: Readonly<Record<string, Tool>>;
  /** Tools that are not in `tools` and change nothing by themselves, so that plan and careful mode leave them alone. */
  readonly harmlessTools?: readonly string[] | undefined;
  readonly layout: Layout;
  /** Files that only a human may let the agent change. The files of `layout` need not be listed. */
  readonly protectedPaths: readonly ProtectedPath[];
  /** Patterns for files that are protected in every directory. */
  readonly protectedPatterns: readonly ProtectedPattern[];
  /** The host's own docs, skills and packages. The agent may read them although they are outside the project. */
  readonly infrastructurePaths: readonly InfrastructurePath[];
  /** Whether the host would trust the project if it started now, with nobody to ask. */
  trustsProject(): boolean;
  /** False if the host trusts the project only because it saw nothing there to ask about. */
  isTrustDecided(): boolean;
}

/** What only a running host knows. The gate calls each function only when a call needs it. */
export interface LiveHost {
  /** Whether bash honours a `cwd` argument. Without this function, the `bashCwd` setting says so. */
  bashTakesCwd?(): boolean;
  /** The shell that a shell tool starts. Without an answer it is bash. */
  shellOf?(tool: string): Shell | undefined;
  /** The configured name of an MCP tool's server. */
  serverOf?(tool: string): string | undefined;
  /** The path that a tool opens, according to the extension that provides the tool. */
  extractPath?(tool: string, input: object): string | undefined;
  skills?(): readonly Skill[];
  /** Extensions that are loaded from outside the host's own directories. They are protected. */
  extensionPaths?(): readonly string[];
  /** Where the host and its packages are installed. They count as infrastructure. */
  installPaths?(): readonly string[];
}

export interface Shell {
  /** Its path or its name. */
  readonly path: string;
  /** The user's own code, which it runs before each command. */
  readonly commandPrefix?: string | undefined;
}

export type Tool =
  /** Runs a Bash command. */
  | {
      readonly kind: "shell";
      readonly commandArgument: string;
      readonly workdirArgument?: string | undefined;
    }
  /** Runs a command in a language that is not analysed. Rules on the tool's name match its whole text. */
  | { readonly kind: "other-shell"; readonly commandArgument: string }
  /** Opens one path. `surface` is the file tool whose rules apply, such as `read` or `edit`. */
  | { readonly kind: "file"; readonly surface: string; readonly pathArgument: string }
  | { readonly kind: "skill"; readonly nameArgument: string }
  /** Calls the MCP server and tool that its input names. */
  | { readonly kind: "mcp-proxy" }
  /** Lists or reads the resources of the MCP server that its input names, or else of every server. */
  | { readonly kind: "mcp-resource"; readonly action: "list" | "read"; readonly serverArgument: string };

/** The two scopes that have a config file. */
export type ConfigScope = "global" | "project";

/** Where the gate's own files are. */
export interface Layout extends Readonly<Record<ConfigScope, ScopeLayout>> {
  /** Holds the last good and the accepted version of each policy file, and the checkpoints. */
  readonly stateDirectory: string;
  /** Holds the state instead if `stateDirectory` is reached through a symbolic link, or lies in a project. */
  readonly spareStateDirectory?: string | undefined;
  readonly logDirectory: string;
  /** Holds the requests that subagents send to their parents. */
  readonly forwardingDirectory: string;
}

export interface ScopeLayout {
  /** The host's directory for this scope. */
  readonly directory: string;
  readonly configFile: string;
  /** The personal config, which merges after the config. */
  readonly localConfigFile?: string | undefined;
  /** A config in the older location. Its settings are read, and its rules are not. */
  readonly legacyFile: string;
  /** Holds a Markdown file for each agent. */
  readonly agentsDirectory: string;
  /** Lists the MCP servers. */
  readonly mcpFile: string;
}

export interface ProtectedPath {
  /** A file, or a directory with everything in it. */
  readonly path: string;
  /** Completes the sentence "it may change …". */
  readonly what: string;
  /** Also protects the targets of the symbolic links in this directory: all, or those outside the project. */
  readonly linkTargets?: "all" | "outside" | undefined;
  /** Set if it holds credentials. The sandbox then hides it, whatever the rules say. */
  readonly isSecret?: boolean | undefined;
}

export interface ProtectedPattern {
  readonly pattern: RegExp;
  readonly what: string;
  /** Tests only the known end of a path whose start is unknown. */
  readonly partialOnly?: boolean | undefined;
}

export interface InfrastructurePath {
  readonly path: string;
  /** Set this where a project could make the path a symbolic link to anywhere. */
  readonly noFollow?: boolean | undefined;
}

export interface Skill {
  readonly name: string;
  /** Its Markdown file. A `SKILL.md` stands for its whole directory. */
  readonly file: string;
}

/** A project, and the host that works in it. */
export interface Workspace extends Directories {
  readonly host: Host;
}

export type Environment = Readonly<Record<string, string | undefined>>;
