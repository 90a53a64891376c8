import type { CommandEffect, Hazard, Role, Sweep, Use, Word, World } from "../analysis.ts";

/** One run of a program, after the shell has expanded it. */
export interface Invocation {
  readonly words: readonly Word[];
  /** The real directory that it runs in, if that is known. */
  readonly cwd: string | undefined;
  /** The home directory, for programs that expand `~` themselves. */
  readonly home?: string | undefined;
  /** What the shell inherited. */
  readonly env?: World["env"];
  /** What arrives on standard input. Absent if nothing is piped or redirected to it. */
  readonly stdin: Stream | undefined;
  /** What is on disk at a spelling, seen from `cwd`. */
  readonly entryAt: (spelling: string) => "file" | "directory" | "missing";
  readonly commandEffects: Readonly<Record<string, CommandEffect>> | undefined;
}

export type Stream =
  /** With `mayFail`, there may be no output at all instead. */
  | { readonly kind: "text"; readonly text: Word; readonly mayFail?: boolean }
  /** Any number of lines, each of which is one of these words. */
  | { readonly kind: "lines"; readonly lines: readonly Word[] }
  | { readonly kind: "unknown"; readonly source: string };

/** What one invocation does. It is in terms of words: the walk resolves them against the disk. */
export interface Behaviour {
  readonly role: Role;
  /** Proven to change nothing itself. Inner commands and redirects are judged apart. */
  readonly readOnly: boolean;
  readonly uses: readonly WordUse[];
  readonly runs: readonly Inner[];
  /** Plainer spellings of the same invocation, such as git without its global options. */
  readonly aliases: readonly (readonly Word[])[];
  readonly hazards: readonly Hazard[];
  /** What it prints, where that is known. */
  readonly stdout?: Stream | undefined;
  /** The file that a shell takes its commands from, and then the arguments that they get. */
  readonly script?: readonly Word[] | undefined;
  /** It prints some of the lines on standard input, whole and unchanged: `head`, `tail`, `grep`. */
  readonly passesLines?: boolean | undefined;
}

export interface WordUse {
  readonly word: Word;
  readonly use: Use;
  readonly recursive?: boolean;
  /** Every line that it prints from this tree starts with the name of its file. */
  readonly namesFiles?: boolean;
  /** Which entries of the tree it reaches, if not simply all. */
  readonly sweep?: Sweep | undefined;
  /** It acts on a link in the last component, not on its target: `rm`, `mv`, `ln`. */
  readonly noFollow?: boolean;
  /** Directories entered first, in order: `git -C a -C b`, `tar -C`. */
  readonly within?: readonly Word[];
}

export type Inner = {
  readonly within?: readonly Word[];
  /** It does not get the wrapper's standard input, which the wrapper has read itself. */
  readonly detached?: boolean;
  /** Variables set for it, as by `env A=b`. */
  readonly env?: readonly (readonly [name: string, value: Word])[];
} & (
  | { readonly kind: "command"; readonly words: readonly Word[] }
  /** Shell text run by a new shell, with `$0`, `$1` and so on. What is unknown of a file is out of sight. */
  | {
      readonly kind: "script";
      readonly text: Word;
      readonly args: readonly Word[];
      readonly isFile?: boolean;
    }
);
