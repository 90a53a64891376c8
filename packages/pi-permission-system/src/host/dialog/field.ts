import { Input } from "@earendil-works/pi-tui";
import { visible } from "../../common/visible.ts";
import type { TextField } from "../../prompt/dialog.ts";

/** pi's one-line input, holding only text that is safe to draw. */
export function createField(): TextField & { render(width: number): string } {
  const input = new Input({ prompt: "" });
  input.focused = true;
  // pi draws many times a second while the agent works, and a pattern may be as long as a command.
  let drawn: { width: number; text: string } | undefined;
  return {
    getValue: () => input.getValue(),
    setValue(text) {
      drawn = undefined;
      input.setValue(text);
    },
    handleInput(data) {
      drawn = undefined;
      input.handleInput(data);
      const plain = visible(input.getValue());
      if (plain !== input.getValue()) input.setValue(plain);
    },
    render(width) {
      if (drawn?.width !== width) drawn = { width, text: input.render(width)[0] ?? "" };
      return drawn.text;
    },
  };
}
