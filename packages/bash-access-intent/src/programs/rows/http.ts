import type { Word } from "../../analysis.ts";
import { concat, display, startOf, trim, unknown } from "../../partial.ts";
import type { WordUse } from "../behaviour.ts";
import { marked, readsListed, scriptsIn, usedAs } from "../facts.ts";
import { PROXY_VARIABLES } from "../hosts.ts";
import { dropsData } from "../losses.ts";
import { has, lastValue, valuesOf } from "../options.ts";
import type { Facts, RowCall, Table } from "../row.ts";
import { baseName, isKnown } from "../words.ts";
import { expandGlob, formFiles } from "./curl-syntax.ts";
import { pathInside } from "./files.ts";
import { curlHosts, httpieHosts, wgetHosts } from "./http-hosts.ts";

/** The path of a `file:` URL, without its query and its escapes. */
function decoded(use: WordUse): WordUse {
  if (!isKnown(use.word)) return use;
  const word = use.word
    .replace(/[?#].*/s, "")
    .replace(/(?:%[\da-f]{2})+/gi, (escapes) => Buffer.from(escapes.replaceAll("%", ""), "hex").toString());
  return { ...use, word };
}

function remoteName(url: Word): Word {
  return isKnown(url) ? baseName(url.replace(/[?#].*/s, "")) : unknown(display(url), "name");
}

/** `--expand-data` is `--data` with curl's own `{{variables}}` filled in, so these become unknown text. */
function withoutExpand(args: readonly Word[]): readonly Word[] {
  const expands = (word: Word | undefined): word is string => isKnown(word) && word.startsWith("--expand-");
  return args.map((word, at) => {
    if (!isKnown(word) || !(expands(word) || expands(args[at - 1]))) return word;
    const text = word.replace(/^--expand-/, "--");
    const [start, end] = [text.indexOf("{{"), text.lastIndexOf("}}") + 2];
    if (start < 0 || end < start) return text;
    return concat([text.slice(0, start), unknown(text.slice(start, end)), text.slice(end)]);
  });
}

function curlReads(call: RowCall, globbed: (word: Word) => Word[]): WordUse[] {
  const uploads = valuesOf(call, "-T").flatMap(globbed);
  return [
    ...usedAs(
      uploads.filter((word) => word !== "-" && word !== "."),
      "read",
    ),
    ...marked(valuesOf(call, "-d", "-H", "-w", "--url"), /^@/, "read"),
    ...marked(valuesOf(call, "--data-urlencode"), /^[^=@]*@/, "read"),
    ...usedAs(valuesOf(call, "-F").flatMap(formFiles), "read"),
    ...marked(valuesOf(call, "-b").filter(isKnown), /^(?![^=]*=)@?/, "read"),
    // A certificate's password follows its path.
    ...usedAs(
      valuesOf(call, "-E").map((word) => (isKnown(word) ? word.replace(/(?<=..):.*/s, "") : word)),
      "read",
    ),
    // A config file holds more options, which may name any file.
    ...(has(call, "-K") ? readsListed(call).uses : []),
  ];
}

function curl(call: RowCall): Facts {
  // `--next` starts a new set of options, so `-g` may not hold for all.
  const globbed = (word: Word): Word[] =>
    has(call, "-g") && !has(call, "--next") ? [word] : expandGlob(word);
  const given = [...call.operands, ...valuesOf(call, "--url")];
  const mayBeFile = (url: Word): boolean =>
    has(call, "--proto-default") || /^(?:file:|[a-z]*[[{])/i.test(startOf(url));
  const scheme = has(call, "--proto-default") ? /^(?:file:(?:\/\/[^/]*)?|(?=\/))/i : /^file:(?:\/\/[^/]*)?/i;
  const directory = lastValue(call, "--output-dir");
  const inDirectory = (name: Word): Word => (directory === undefined ? name : concat([directory, "/", name]));
  const remoteNames = has(call, "-O") ? given.flatMap(globbed).map(remoteName) : [];
  const saved = [...valuesOf(call, "-o"), ...remoteNames].filter((word) => word !== "-");
  const reports = valuesOf(call, "-w").flatMap((format) => [
    ...display(format).matchAll(/%output\{(?:>>)?([^{}]+)\}/g),
  ]);
  const uses = [
    ...marked(given.filter(mayBeFile).flatMap(globbed), scheme, has(call, "-T") ? "overwrite" : "read").map(
      decoded,
    ),
    ...curlReads(call, globbed),
    ...usedAs([...saved.map(inDirectory), ...reports.map(([, file = ""]) => file)], "overwrite"),
  ];
  const deletes = display(lastValue(call, "-X") ?? "").toUpperCase() === "DELETE";
  return { uses, ...(deletes ? deletesResource(given.map(display).join(" ")) : {}) };
}

/** A server on this machine is usually one under development, whose data is made for testing. */
function deletesResource(url: string): Facts {
  const isLocal = /^(?:https?:\/\/)?(?:localhost|127\.0\.0\.1|\[::1\]|(?=:\d))(?:[:/]\S*)?$/.test(url);
  return dropsData(url, isLocal ? { uncertain: true } : {});
}

/** A setting of wget, whose names ignore case, dashes and underscores. */
function wgetSetting(setting: Word): WordUse[] {
  const [lead = "", name = ""] = /^\s*([\w-]+)\s*=\s*/.exec(startOf(setting)) ?? [];
  const plain = name.replace(/[-_]/g, "").toLowerCase();
  const word = trim(setting, lead.length);
  if (/^(?:postfile|bodyfile|input|loadcookies|certificate|privatekey|cacertificate)$/.test(plain))
    return [{ word, use: "read" }];
  if (/^(?:outputdocument|logfile|savecookies)$/.test(plain))
    return word === "-" ? [] : [{ word, use: "overwrite" }];
  return plain === "dirprefix" ? [{ word, use: "write" }] : [];
}

function wget(call: RowCall): Facts {
  const directory = lastValue(call, "-P") ?? ".";
  const saved = has(call, "-O", "--spider")
    ? []
    : call.operands.map((url) => pathInside(directory, remoteName(url)));
  return {
    uses: [
      ...valuesOf(call, "-e").flatMap(wgetSetting),
      ...(has(call, "--config") ? readsListed(call).uses : []),
      ...usedAs(saved, "write"),
    ],
    runs: scriptsIn(call, "--use-askpass"),
  };
}

/** Matches the start of an item whose value is a file: `f@`, `f=@`, `f:=@`, `f==@`, `Header:@` or a bare `@`. */
const FILE_ITEM = /^(?:\\.|[^\\:=@])*(?::=|==|=|:)?@/s;

function requestOf(call: RowCall): { method: string; url: Word; items: readonly Word[] } {
  const [method, ...rest] = call.operands;
  const hasMethod =
    rest.length > 0 && isKnown(method) && /^[a-z]+$/i.test(method) && !FILE_ITEM.test(startOf(rest[0] ?? ""));
  const [url = "", ...items] = hasMethod ? rest : call.operands;
  return { method: hasMethod ? method.toUpperCase() : "", url, items };
}

function httpie(call: RowCall): Facts {
  const { method, url, items } = requestOf(call);
  const uses = marked(items, FILE_ITEM, "read").map(({ word, use }) => {
    if (!isKnown(word)) return { word, use };
    const path = word.replace(/;(?:type|filename)=.*/s, "").replace(/\\([:=@;])/g, "$1");
    return { word: path.startsWith("~/") ? concat([call.home ?? unknown("~"), path.slice(1)]) : path, use };
  });
  const saved = has(call, "-d") && !has(call, "-o") ? usedAs([remoteName(url)], "write") : [];
  return { uses: [...uses, ...saved], ...(method === "DELETE" ? deletesResource(display(url)) : {}) };
}

/** Clients for HTTP. No request is read-only, since it can carry data out or change it there. */
export const HTTP: Table = {
  curl: {
    options: `[#046BjJlnqRZ] -s,--silent -S,--show-error -f,--fail --fail-with-body -L,--location -k,--insecure -i,--include -I,--head
      -v,--verbose --compressed -G,--get -g,--globoff -N,--no-buffer --http1.1 --http2 --create-dirs --progress-bar --no-progress-meter
      -X,--request= -H,--header,--proxy-header= -d,--data,--data-binary,--data-ascii,--json= --data-raw= --form-string=
      --data-urlencode,--url-query,--variable= -F,--form= -w,--write-out= -b,--cookie= -u,--user= -A,--user-agent= -e,--referer=
      -m,--max-time= --connect-timeout= --retry= --retry-delay= --max-redirs= -r,--range= -x,--proxy,--proxy1.0= --resolve= --proto=
      --proto-default= --next -C,--continue-at= --request-target= --url= -o,--output= --output-dir= -O,--remote-name,--remote-name-all
      -T,--upload-file= -K,--config=read -E,--cert= --key,--cacert,--netrc-file,--etag-compare=read --unix-socket=unknown
      -c,--cookie-jar=overwrite -D,--dump-header=overwrite --trace,--trace-ascii,--stderr,--libcurl,--etag-save=overwrite
      --hsts,--alt-svc=edit --connect-to= --preproxy= --socks5,--socks5-hostname,--socks4,--socks4a= --doh-url= --noproxy=
      -U,--proxy-user= --oauth2-bearer= --aws-sigv4= --limit-rate= --max-filesize= --retry-max-time= --keepalive-time=
      -Y,--speed-limit= -y,--speed-time= --interface= --ciphers= --tls-max= --cert-type= --key-type= --parallel-max= --proto-redir=
      --mail-from= --mail-rcpt= --pass= -z,--time-cond=guess --capath=guess --proxy-cacert=guess --pinnedpubkey=guess --rate=
      --local-port= --dns-servers= --curves= --expect100-timeout= -Q,--quote=`,
    hosts: curlHosts,
    hostVariables: PROXY_VARIABLES,
    needs: (call) => (has(call, "--unix-socket") ? "a daemon's socket" : undefined),
    normalise: withoutExpand,
    facts: curl,
    help: "-V --version -h --help",
  },
  wget: {
    options: `[cdkNpSv] -m,--mirror -r,--recursive -nv -nc -nd -np -nH -q,--quiet --spider --no-check-certificate --header= --method= --post-data= --body-data=
      -U,--user-agent= -T,--timeout= -t,--tries= -l,--level= -A,--accept= -R,--reject= -I= -X= -e,--execute= -P,--directory-prefix=
      -O,--output-document=overwrite -o,--output-file=overwrite -a,--append-output=write -i,--input-file=read --use-askpass=
      --post-file,--body-file,--load-cookies=read --config=read --save-cookies=overwrite -w,--wait= --waitretry= --limit-rate=
      --connect-timeout= --read-timeout= --user,--http-user= --password,--http-password= --referer= --progress= --cut-dirs= -D,--domains=`,
    hosts: wgetHosts,
    hostVariables: PROXY_VARIABLES,
    facts: wget,
    help: "-V --version -h --help",
  },
  "http https xh xhs": {
    options: `[bhIqSv] -j,--json -f,--form --multipart -F,--follow --ignore-stdin --check-status --offline --body --headers --verbose
      -p,--print= --pretty= -s,--style= -a,--auth= -A,--auth-type= --timeout= --proxy= --raw= --verify=guess -d,--download
      -o,--output=overwrite --session=guess --session-read-only=guess --cert,--cert-key=read`,
    facts: httpie,
    hosts: (call) => httpieHosts(call, requestOf(call).url, 80),
    hostVariables: PROXY_VARIABLES,
    byName: { "https xhs": { hosts: (call) => httpieHosts(call, requestOf(call).url, 443) } },
  },
};
