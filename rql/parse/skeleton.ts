import { limits, tooComplex } from "../limits.ts";
import grammar from "./rql.ohm?raw";

const comment = /#(?![\da-f]{6}\b)[^\n]*/.source;
const quoted = /"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*"""|"[^"\\]*(?:\\.[^"\\]*)*"|'[^'\\]*(?:\\.[^'\\]*)*'/.source;
const gap = /[ \t\r\n]*/.source;
const listOf = (element: string): string => `\\[${gap}${element}(?:${gap},${gap}${element})+${gap}\\]`;
const numbers = listOf(/-?\d+(?:\.\d+)?/.source);
/** A list of plain numbers, or a list of those. One that touches an operand would be an index. */
const table = `(?<=^|[\\s(,:=[])(?:${listOf(numbers)}|${numbers})`;
const word = /(?<![\w#\u0080-\uffff])[a-z_]\w*(?![\w\u0080-\uffff])/.source;
const number = /(?<![\w#.\u0080-\uffff])\d+(?:\.\d+)?(?![\w.\u0080-\uffff])/.source;
const tokens = new RegExp([comment, quoted, table, word, number, /[()[\]{}]/.source].join("|"), "gis");

const keywords = grammar.match(/(?<=["-])[a-z]{2,}(?=["-])/g)!.join("|");
/** Some of the grammar's words also come in pairs, as in `groupBy` and `starts_with`. */
const keyword = new RegExp(`^(?:${keywords})(?:_?(?:${keywords}))?$`, "i");

/** The start of a query without the insides of its quoted texts. */
export function withoutTexts(query: string): string {
  return query.replaceAll(tokens, (token) => (/^["']/.test(token) ? '""' : token));
}

/**
 * What the grammar needs to see of a query: in lower case, with a short stand-in for each name, number, quoted text and
 * list of numbers. Ohm is slow for each character, and queries that differ only in those have one skeleton.
 */
export class Skeleton {
  readonly text: string;
  /** The texts, by where their opening quote is in `text`. */
  readonly bodies = new Map<number, string>();
  /** The lists as they were written, by where their stand-in, `[0]`, is in `text`. */
  readonly lists = new Map<number, string>();
  readonly #query: string;
  /** After each stand-in: its end in `text`, and how many characters have been taken out so far. */
  readonly #shifts: [number, number][] = [];

  constructor(query: string) {
    if (query.length > limits.totalLength) throw tooComplex(`A query is at most ${limits.totalLength} characters.`);
    let removed = 0;
    let nesting = 0;
    let inQuotes = 0;
    const limitLength = (length: number): void => {
      if (length - inQuotes > limits.queryLength)
        throw tooComplex(`A query is at most ${limits.queryLength} characters, not counting text in quotes.`);
    };
    const standIn = (text: string, token: string, at: number): string => {
      this.#shifts.push([at - removed + text.length, (removed += token.length - text.length)]);
      return text;
    };
    const text = query.replaceAll(tokens, (token, at: number) => {
      limitLength(at);
      if (/^\d/.test(token)) return standIn("1", token, at);
      if (/^\w/.test(token)) return keyword.test(token) ? token : standIn("w", token, at);
      nesting += "([{".includes(token) ? 1 : ")]}".includes(token) ? -1 : 0;
      const listDepth = token.length === 1 ? 0 : (/^[[\s]*/.exec(token)![0].match(/\[/g)?.length ?? 0);
      if (nesting + listDepth > limits.nesting)
        throw tooComplex(`Brackets nest at most ${limits.nesting} deep.`, { start: at, end: at + 1 });
      if (listDepth > 0) {
        this.lists.set(at - removed, token);
        return standIn("[0]", token, at);
      }
      const quote = /^("""|["'])/.exec(token)?.[0];
      if (!quote) return token;
      this.bodies.set(at - removed, token.slice(quote.length, -quote.length));
      inQuotes += token.length - 2;
      return standIn('""', token, at);
    });
    limitLength(query.length);
    this.text = text.replaceAll(/[A-Z]+/g, (letters) => letters.toLowerCase());
    this.#query = query;
  }

  /** Where a place in `text` is in the query. */
  offset(at: number): number {
    let [low, high] = [0, this.#shifts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#shifts[middle]![0] <= at) low = middle + 1;
      else high = middle;
    }
    return at + (this.#shifts[low - 1]?.[1] ?? 0);
  }

  /** What the query has for a stretch of `text`. */
  written(start: number, end: number): string {
    return this.#query.slice(this.offset(start), this.offset(end));
  }
}
