import { lstatSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { isDeepStrictEqual } from "node:util";
import * as toml from "@decimalturn/toml-patch";
import { parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import { Fault } from "../../rql/fault.ts";
import { setProperty } from "./jsonc.ts";

export type Table = Record<string, unknown>;

interface Syntax {
  empty: string;
  parse(text: string): unknown;
  /** Gives `servers.name` this value, or removes it. */
  set(text: string, servers: string, name: string, before: Table | undefined, entry: Table | undefined): string;
}

const jsonSyntax: Syntax = {
  empty: "{}\n",
  parse(text) {
    const errors: ParseError[] = [];
    const value: unknown = parse(text, errors, { allowTrailingComma: true });
    if (!errors[0]) return value;
    const line = text.slice(0, errors[0].offset).split("\n").length;
    throw new Error(`${printParseErrorCode(errors[0].error)} on line ${line}`);
  },
  set(text, servers, name, before, entry) {
    if (!before || !entry) return setProperty(text, [servers, name], entry);
    return Object.keys({ ...before, ...entry })
      .filter((key) => !isSame(before[key], entry[key]))
      .reduce((edited, key) => setProperty(edited, [servers, name, key], entry[key]), text);
  },
};

const tomlSyntax: Syntax = {
  empty: "\n",
  parse: (text) => toml.parse(text),
  set(text, servers, name, _before, entry) {
    const document = toml.parse(text) as Record<string, Table>;
    const { [name]: _replaced, ...others } = document[servers] ?? {};
    const { [servers]: _all, ...rest } = document;
    const next = entry ? { ...document[servers], [name]: entry } : others;
    return toml.patch(text, Object.keys(next).length > 0 ? { ...document, [servers]: next } : rest, {
      inlineTableStart: 2,
    });
  },
};

const isTable = (value: unknown): value is Table =>
  typeof value === "object" && value !== null && !Array.isArray(value);
/** Parsers differ in the prototypes that they give to objects. */
const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(structuredClone(a), structuredClone(b));

/** An agent's JSON, JSONC or TOML config, read to change one server in it. */
export class ConfigFile {
  readonly path: string;
  /** The file as it is on disk; undefined if there is none. */
  readonly text: string | undefined;
  readonly #servers: string;
  readonly #syntax: Syntax;
  readonly #bom: string;
  readonly #body: string;
  readonly #entries: Table;

  static async read(path: string, servers: string): Promise<ConfigFile> {
    const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? undefined : Promise.reject(error),
    );
    try {
      return new ConfigFile(
        path,
        servers,
        bytes && new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes),
      );
    } catch (error) {
      throw new Fault({
        code: "invalid-config",
        message: `${path} does not parse, so it was left alone: ${(error as Error).message.trim().split("\n").at(-1)}`,
        hint: "Repair the file, then run the command again.",
      });
    }
  }

  private constructor(path: string, servers: string, text: string | undefined) {
    this.path = path;
    this.text = text;
    this.#servers = servers;
    this.#syntax = path.endsWith(".toml") ? tomlSyntax : jsonSyntax;
    this.#bom = text?.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.#body = text?.trim() ? text.slice(this.#bom.length) : this.#syntax.empty;
    this.#entries = this.#entriesIn(this.#body);
  }

  entry(name: string): Table | undefined {
    const entry = this.#entries[name];
    return isTable(entry) ? entry : undefined;
  }

  /** The file's text with this entry set or removed; undefined when no file is needed to say that. */
  with(name: string, entry: Table | undefined): string | undefined {
    if (isSame(this.#entries[name], entry)) return this.text;
    const body = this.#syntax.set(this.#body, this.#servers, name, this.entry(name), entry);
    if (!isSame({ [name]: undefined, ...this.#entriesIn(body) }, { ...this.#entries, [name]: entry })) {
      const message = `${this.path} could not be edited safely, so it was left alone.`;
      throw new Fault({ code: "invalid-config", message, hint: `Check it for a second "${this.#servers}".` });
    }
    const isBare = ["", `{"${this.#servers}":{}}`].includes(body.replace(/\s/g, ""));
    // Deleting a link would leave the entry in the file that it leads to.
    return isBare && !lstatSync(this.path).isSymbolicLink() ? undefined : this.#bom + body;
  }

  #entriesIn(body: string): Table {
    const document = this.#syntax.parse(body);
    if (!isTable(document)) throw new Error("it is not an object");
    const entries = this.#servers in document ? document[this.#servers] : {};
    if (!isTable(entries)) throw new Error(`"${this.#servers}" is not an object`);
    return entries;
  }
}
