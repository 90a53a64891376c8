import type { AutocompleteItem } from "@earendil-works/pi-tui";
import type { Command } from "commander";

/** Completes `typed` from the commands' own definitions. pi replaces all of `typed` with the item's `value`. */
export function complete(root: Command, typed: string): AutocompleteItem[] | null {
  const words = typed.trimStart().split(/\s+/);
  const last = words.pop() ?? "";
  const lead = typed.slice(0, typed.length - last.length);
  const items = candidates(root, words, last)
    .filter(({ label }) => label.startsWith(last))
    .map((item) => ({ ...item, value: lead + item.label }));
  // While the list is open Enter completes instead of sending, so a finished word must close it.
  return items.length > 0 && !items.some(({ label }) => label === last) ? items : null;
}

type Candidate = Omit<AutocompleteItem, "value">;

function candidates(command: Command, words: readonly string[], last: string): Candidate[] {
  const [first, ...rest] = words;
  const named = command.commands.find((sub) => sub.name() === first);
  if (named) return candidates(named, rest, last);
  const plain = (labels: readonly string[] = []): Candidate[] => labels.map((label) => ({ label }));
  const awaiting = command.options.find(
    ({ required, long, short }) => required && words.length > 0 && [long, short].includes(words.at(-1)),
  );
  if (awaiting) return plain(awaiting.argChoices);
  if (last.startsWith("-")) {
    const options = command
      .createHelp()
      .visibleOptions(command)
      .concat(command.parent ? rootOptions(command) : []);
    return options.map(({ long = "", description }) => ({ label: long, description }));
  }
  const position = words.filter((word) => !word.startsWith("-")).length;
  const subcommands = position === 0 ? command.createHelp().visibleCommands(command) : [];
  return [
    ...subcommands.map((sub) => ({ label: sub.name(), description: sub.description() })),
    ...plain(command.registeredArguments[position]?.argChoices),
  ];
}

function rootOptions(command: Command): Command["options"] {
  return command.parent ? rootOptions(command.parent) : command.options;
}
