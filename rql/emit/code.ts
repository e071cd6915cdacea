import type { Catalog } from "../catalog.ts";
import type { Span } from "../fault.ts";
import type { Item, Site, Variable } from "../plan.ts";
import type { Slot } from "../program.ts";
import type { Value } from "../values.ts";

/** Declares a variable before a stage's loop, and returns its name. */
export type Keep = () => string;

/**
 * A GDScript function being written. Whatever the query says goes into a slot; only numbers and fixed words go into
 * the lines. Every value is computed into a variable of its own, so a piece of code for a value is always an atom.
 */
export class Code {
  readonly catalog: Catalog;
  readonly lines: string[] = [];
  readonly slots: Slot[] = [];
  readonly places: Span[] = [];
  /** The variables that hold items and `let`s. */
  readonly names = new Map<Item | Variable, { value: string; position?: string; count?: string }>();
  /** For a value that may be only the keys of a `@rows` member: the variable with what makes their rows. */
  readonly rowMakers = new Map<string, string>();
  /** The slots whose names must have meant something by the end of the statement. */
  unchecked: number[] = [];
  readonly #sites = new Map<Site, string>();
  /** For each stage whose loop is being written: where it keeps values from item to item, if it may. */
  readonly #stages: (Keep | undefined)[] = [];
  /** The values being computed for keeping: the variable that says one cannot be, and the items outside it. */
  readonly #candidates: { varies: string; outer: Set<Item | Variable> }[] = [];
  #indent = 1;
  #variables = 0;

  constructor(catalog: Catalog) {
    this.catalog = catalog;
  }

  line(text: string): void {
    this.lines.push("\t".repeat(this.#indent) + text);
  }

  block(head: string, body: () => void): void {
    this.line(`${head}:`);
    this.#indent++;
    body();
    this.#indent--;
  }

  fresh(): string {
    return `v${this.#variables++}`;
  }

  /** Declares a variable, and returns its name. */
  hold(expression: string): string {
    const name = this.fresh();
    this.line(`var ${name} = ${expression}`);
    return name;
  }

  /** As `hold`, for an expression that can fail: the fault points at `span`. */
  attempt(expression: string, span: Span): string {
    this.line(`rt.at = ${this.place(span)}`);
    return this.hold(expression);
  }

  /** Leaves room here for variables that turn out to be needed further on. */
  reserve(): Keep {
    const [at, indent] = [this.lines.push("") - 1, "\t".repeat(this.#indent)];
    return () => {
      const name = this.fresh();
      this.lines[at] += `${this.lines[at] ? "\n" : ""}${indent}var ${name} = []`;
      return name;
    };
  }

  /** Writes what a stage does for each item. Without `keep`, as when it writes between items, nothing is kept. */
  inStage(keep: Keep | undefined, body: () => void): void {
    this.#stages.push(keep);
    body();
    this.#stages.pop();
  }

  /**
   * A value that a stage's later items reuse while `key` stays the same, unless computing it looked at an item. Only
   * a run can tell, since a name falls back on the enclosing items.
   */
  once(key: string, compute: () => string): string {
    const kept = this.#stages.at(-1)?.();
    if (!kept) return compute();
    const result = this.hold("null");
    this.line(`if ${kept} and is_same(${kept}[0], ${key}): ${result} = ${kept}[1]`);
    this.block("else", () => {
      const varies = this.hold("false");
      this.#candidates.push({ varies, outer: new Set(this.names.keys()) });
      this.line(`${result} = ${compute()}`);
      this.#candidates.pop();
      this.line(`if not ${varies}: ${kept} = [${key}, ${result}]`);
    });
    return result;
  }

  /** Says that the code here looks at `item`, or with none, that it may give another value each time. */
  vary(item?: Item): void {
    for (const { varies, outer } of this.#candidates) if (!item || outer.has(item)) this.line(`${varies} = true`);
  }

  stopIfHalted(): void {
    this.line("if rt.halted(): return");
  }

  place(span: Span): number {
    return this.places.push(span) - 1;
  }

  slot(kind: Slot[0], data: Value, span: Span): string {
    return `s${this.slots.push([kind, this.place(span), data]) - 1}`;
  }

  site(kind: Slot[0], site: Site): string {
    if (!this.#sites.has(site)) {
      if (!site.optional) this.unchecked.push(this.slots.length);
      this.#sites.set(site, this.slot(kind, site.name, site.span));
    }
    return this.#sites.get(site)!;
  }
}
