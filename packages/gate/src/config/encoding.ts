export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** A file's text, and what it takes to write it back as it was saved. */
export interface Decoded {
  readonly text: string;
  readonly encoding: Encoding;
  readonly bom: boolean;
}

const BOM = "\uFEFF";

export function decode(bytes: Uint8Array): Decoded {
  const encoding = sniff(bytes);
  let text: string;
  try {
    text = new TextDecoder(encoding, { ignoreBOM: true, fatal: encoding === "utf-8" }).decode(bytes);
  } catch {
    return { text: new TextDecoder("windows-1252").decode(bytes), encoding: "windows-1252", bom: false };
  }
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, encoding, bom };
}

/** JSON and frontmatter start with an ASCII character, so a zero byte shows UTF-16 without a byte order mark. */
function sniff([first, second]: Uint8Array): Encoding {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

export function encode({ text, encoding, bom }: Decoded): Uint8Array {
  const marked = bom ? BOM + text : text;
  switch (encoding) {
    case "utf-8":
      return Buffer.from(marked);
    case "utf-16le":
      return Buffer.from(marked, "utf16le");
    case "utf-16be":
      return Buffer.from(marked, "utf16le").swap16();
    case "windows-1252":
      return encodeWindows1252(text);
  }
}

function encodeWindows1252(text: string): Uint8Array {
  const alphabet = new TextDecoder("windows-1252").decode(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
  );
  return Uint8Array.from(text, (character) => {
    const byte = alphabet.indexOf(character);
    if (byte < 0) throw new Error(`it is not UTF-8 and cannot hold "${character}". Save it as UTF-8`);
    return byte;
  });
}
