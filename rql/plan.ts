/** A request with its names resolved: what the optimizer rewrites and the emitter turns into GDScript. */
import type { Aggregate, Ordering } from "./ast.ts";
import type { Declaration } from "./catalog.ts";
import type { Span } from "./fault.ts";
import type { Value } from "./values.ts";

/** What is known of a value before it exists. Only "Variant" and "truth" (true, false or missing) can be missing. */
export interface Type {
  /** As GDScript names it, or a row's name, "record" or "truth". */
  name: string;
  element?: Type;
  /** For a record: the row that `select` or `group-by` makes. */
  columns?: RecordColumn[];
}

export interface RecordColumn {
  key: string;
  type: Type;
  /** Reachable by name, but not printed. */
  hidden?: boolean;
  /** The member that the column reads, whose Godot spelling heads it. */
  site?: Site;
}

export const variant: Type = { name: "Variant" };
export const truth: Type = { name: "truth" };
export const listOf = (element: Type): Type => ({ name: "Array", element });

export function typeNamed(text: string): Type {
  const element = /^Array\[(.+)\]$/.exec(text)?.[1];
  if (element) return listOf(typeNamed(element));
  return text === "Array" || (text.startsWith("Packed") && text.endsWith("Array")) ? listOf(variant) : { name: text };
}

/** One place that looks a name up on items at run time. */
export interface Site {
  name: string;
  span: Span;
  /** Set where an item that lacks the name is no mistake, even if all do. */
  optional?: boolean;
}

/** The item that a stage is working on. */
export interface Item {
  type: Type;
  usesIndex?: boolean;
  usesCount?: boolean;
}

export interface Variable {
  type: Type;
}

export type Term = { type: Type; span: Span } & (
  | { kind: "literal"; value: Value }
  | { kind: "variable"; variable: Variable }
  | { kind: "item" | "position" | "count"; item: Item }
  | { kind: "list"; elements: Term[] }
  | { kind: "dictionary"; entries: [Term, Term][] }
  /** With `streamed`, its elements are used only one at a time. */
  | { kind: "member"; target: Term; site: Site; streamed?: boolean }
  /** A name that is the first of these that exists: a member of each item, a source, a constant. */
  | { kind: "lookup"; site: Site; items: Term[]; source?: Term; constant?: boolean; streamed?: boolean }
  | { kind: "method"; target: Term; site: Site; args: Term[]; mayWrite: boolean }
  /** A module's function. It is `direct` if the arguments already have the declared types. */
  | { kind: "declared"; declaration: Declaration; args: Term[]; direct: boolean }
  /** A function of the addon's runtime, such as "ops.add". */
  | { kind: "runtime"; name: string; args: Term[] }
  /** An operator of GDScript, on operands whose types make it safe. */
  | { kind: "native"; operator: string; left: Term; right: Term }
  | { kind: "equal"; left: Term; right: Term }
  | { kind: "order"; operator: Ordering; left: Term; right: Term }
  | { kind: "logic"; operator: "and" | "or"; left: Term; right: Term }
  | { kind: "not" | "has" | "isNull"; operand: Term }
  | { kind: "is"; operand: Term; site: Site }
  | { kind: "typeName"; site: Site }
  | { kind: "conditional"; condition: Term; whenTrue: Term; whenFalse: Term }
  | { kind: "coalesce"; options: Term[] }
  /** With `ifPresent`, an absent source makes the whole term missing. */
  | { kind: "pipeline"; source: Term; steps: Step[]; ifPresent?: boolean }
);

export interface Assignment {
  /** A name, or an index that is computed for each item. */
  path: (string | Term)[];
  value: Term;
  span: Span;
}

/** A stage. `item` is what goes in, and `output` is the type of what comes out. */
export type Step = { item: Item; output: Type; span: Span } & (
  | { kind: "where"; condition: Term }
  | { kind: "select" | "group"; values: Term[] }
  | { kind: "sort"; keys: Term[]; descending: boolean[] }
  | { kind: "first"; count?: Term }
  | { kind: "skip"; count: Term }
  | { kind: "get" | "distinct"; value: Term }
  | { kind: "recurse"; children: Term; maxDepth?: Term; includeSelf?: Term }
  | { kind: "count" | "describe" }
  | { kind: "aggregate"; aggregate: Aggregate; value: Term }
  | { kind: "set"; assignments: Assignment[] }
  /** With `yieldsMany`, the call gives a list for each item, and the stage streams the elements. */
  | { kind: "call"; target: Term; site: Site; args: Term[]; yieldsMany: boolean }
);

export type Instruction = { span: Span } & (
  | { kind: "value"; value: Term; variable?: Variable }
  | { kind: "step"; frames: Term }
  | { kind: "wait"; condition: Term; within: Term }
  | { kind: "assert"; condition: Term }
);
