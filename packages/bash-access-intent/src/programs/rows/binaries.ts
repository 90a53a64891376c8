/** Programs that dump, hash or describe the bytes of files. */
import type { Word } from "../../analysis.ts";
import { readsListed, usedAs } from "../facts.ts";
import { has, valuesOf } from "../options.ts";
import { type Facts, type Row, type RowCall, reader, type Table } from "../row.ts";
import { isKnown } from "../words.ts";

/** An unknown word may be an `@file` or an option that loads a plugin, so it cancels the proof. */
function binutil(options: string): Row {
  return { options, operands: "read...", readOnly: true, argumentFiles: true };
}

/** `-m` takes a list of files and directories, and each line in them that is not a rule is printed. */
function file(call: RowCall): Facts {
  const magic = valuesOf(call, "-m").flatMap((list): Word[] => (isKnown(list) ? list.split(":") : [list]));
  const listed = has(call, "-f") ? readsListed(call).uses : [];
  return { uses: [...usedAs(magic, "read", { recursive: true, filter: { followsLinks: true } }), ...listed] };
}

export const BINARIES: Table = {
  od: reader(`[abcdfhilosx] -v,--output-duplicates -A,--address-radix= -j,--skip-bytes= -N,--read-bytes= -t,--format=
    -w,--width=? --endian=`),
  "hexdump hd":
    reader(`[bcdox] -C,--canonical -v,--no-squeezing -e,--format= -f,--format-file=read -n,--length=
    -s,--skip=`),
  xxd: {
    options: `-c,-cols= -g,-groupsize= -l,-len= -s,-seek= -o= -n,-name= -R= -p,-ps,-plain -r,-revert [abCdeEiu]`,
    singleDash: true,
    ordered: true,
    normalise: (args) =>
      args.map((word) => (isKnown(word) ? word.replace(/^(-[cglos])(?=\d)/, "$1=") : word)),
    operands: "read overwrite",
    readOnly: true,
  },
  "md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum shasum cksum sum": {
    ...reader(`[rs] -b,--binary -t,--text -z,--zero -q,--quiet -w,--warn -c,--check --tag --untagged --status --strict
      --ignore-missing -a,--algorithm= -l,--length=`),
    facts: (call) => (has(call, "-c") ? readsListed(call) : {}),
  },
  md5: reader("[pqr] -s="),
  file: {
    options: `[EhiIlNnrsZ0] -b,--brief -k,--keep-going -L,--dereference -z,--uncompress --no-dereference --mime
      --mime-type --mime-encoding --extension -e,--exclude= -F,--separator= -P,--parameter= -f,--files-from=read
      -m,--magic-file= !-C,--compile !-p,--preserve-date`,
    operands: "read...",
    readOnly: true,
    facts: file,
  },
  strings: binutil(
    "-NUM -a,--all -d,--data -f,--print-file-name [ow] -n,--bytes= -t,--radix= -e,--encoding=",
  ),
  size: binutil("[ABGdotxm] --format= --radix= --totals --common"),
  nm: binutil(`[aABjmnopPrsSUW] -C --demangle=? -D,--dynamic -g,--extern-only -u,--undefined-only --defined-only
    --print-size --size-sort --numeric-sort --format= --radix=`),
  readelf:
    binutil(`[AcDegIntuVz] -a,--all -h,--file-header -l,--program-headers,--segments -d,--dynamic -r,--relocs
    -S,--section-headers,--sections -s,--syms,--symbols -W,--wide --dyn-syms --notes --version-info -C --demangle=?
    -x,--hex-dump= -p,--string-dump=`),
  objdump: binutil(`[afprRwxzC] -d -D,--disassemble-all -h,--section-headers -s,--full-contents -t,--syms
    -T,--dynamic-syms --disassemble=? --demangle=? --no-show-raw-insn -j,--section= -M,--disassembler-options=
    --start-address= --stop-address=`),
  otool: binutil("[DfhlLtvV]"),
};
