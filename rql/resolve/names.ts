/** What bare names, `$` variables and `.member`s mean. */
import type { Declaration } from "../catalog.ts";
import type { Span } from "../fault.ts";
import { floatValue } from "../literal.ts";
import { didYouMean, fold } from "../names.ts";
import { typeNamed, variant, type Item, type Site, type Term, type Type } from "../plan.ts";
import { literal, refuse, type Scope } from "./scope.ts";

const numbers = new Map([
  ["PI", Math.PI],
  ["TAU", 2 * Math.PI],
  ["INF", Infinity],
  ["NAN", Number.NaN],
]);
const memberless = new Set(["int", "float", "bool", "truth"]);

export const isConstantName = (name: string): boolean => /^[A-Z][A-Z\d_]+$/.test(name);
export const itemTerm = (item: Item, span: Span): Term => ({ kind: "item", item, type: item.type, span });

export function resolveName(name: string, span: Span, scope: Scope): Term {
  const bound = scope.names.get(name);
  if (bound) return bound(span);
  const number = numbers.get(name);
  if (number !== undefined) return literal(floatValue(number), span);

  const site = { name, span };
  const items: Term[] = [];
  for (const item of scope.items) {
    const known = knownMember(itemTerm(item, span), site, scope);
    if (known === undefined) items.push(itemTerm(item, span));
    else if (known && items.length === 0) return known;
    else if (known)
      return { kind: "lookup", site: { ...site, optional: true }, items, source: known, type: variant, span };
  }
  const [declaration] = scope.catalog.named(name, "source");
  const source = declaration && declared(declaration, [], span);
  if (items.length > 0)
    return { kind: "lookup", site, items, source, constant: isConstantName(name), type: variant, span };
  if (source) return source;
  if (isConstantName(name)) return constant(name, span);
  return scope.items[0] ? unknownMember(site, scope.items[0].type, scope) : unknownSource(site, scope);
}

export function resolveMember(target: Term, site: Site, span: Span, scope: Scope): Term {
  const known = knownMember(target, site, scope);
  if (known === false) return unknownMember(site, target.type, scope);
  return known ?? { kind: "member", target, site, type: variant, span };
}

/** For a test of whether an item has a member. A list source of that name would stand in, and always pass. */
export function memberOnly(term: Term): Term {
  if (term.kind !== "lookup" || term.source?.kind !== "declared") return term;
  return term.source.declaration.kind === "source" && term.source.type.element ? { ...term, source: undefined } : term;
}

export function resolveVariable(name: string, span: Span, scope: Scope): Term {
  const [item, outer] = scope.items;
  const runtime = (call: string): Term => ({
    kind: "runtime",
    name: `rt.${call}`,
    args: [itemTerm(item!, span)],
    type: variant,
    span,
  });
  const meanings: Record<string, () => Term> = {
    $: () => itemTerm(item!, span),
    $index: () => ({ kind: "position", item: Object.assign(item!, { usesIndex: true }), type: { name: "int" }, span }),
    $count: () => ({ kind: "count", item: Object.assign(item!, { usesCount: true }), type: { name: "int" }, span }),
    $depth: () => runtime("depth_of"),
    $type: () => runtime("type_of"),
    $path: () => runtime("path_of"),
    $ref: () => runtime("ref_of"),
    $outer: () =>
      outer
        ? itemTerm(outer, span)
        : refuse("unknown-member", "There is no enclosing item here.", span, "The item itself is $."),
  };
  const meaning = meanings[name];
  if (!meaning) {
    const word = name.slice(1);
    const hint = scope.names.has(word)
      ? `A let is used without $: ${word}`
      : /^[a-z]/.test(word) && item
        ? `A member is used without $: ${word}. The variables: ${Object.keys(meanings).join(" ")}.`
        : `Write: godot.find("${/^\$([\w/]+)/.exec(scope.query.slice(span.start))?.[1] ?? word}")`;
    refuse("syntax-error", `There is no variable ${name}.`, span, hint);
  }
  if (!item)
    refuse(
      "syntax-error",
      `${name} is about a stage's item, and there is none here.`,
      span,
      "Start with a source: nodes | ...",
    );
  return meaning();
}

export function constant(name: string, span: Span): Term {
  return { kind: "runtime", name: "rt.constant", args: [literal(name, span)], type: variant, span };
}

export function declared(declaration: Declaration, args: Term[], span: Span, direct = true): Term {
  return { kind: "declared", declaration, args, direct, type: typeNamed(declaration.returns), span };
}

/** The member if the target's type settles it, false if that type cannot have it, or undefined if only a run tells. */
function knownMember(target: Term, site: Site, { catalog }: Scope): Term | false | undefined {
  const { type } = target;
  const { name, span } = site;
  if (type.columns) {
    const column =
      type.columns.find(({ key }) => key === name) ?? type.columns.find(({ key }) => fold(key) === fold(name));
    return column
      ? { kind: "native", operator: "[]", left: target, right: literal(column.key, span), type: column.type, span }
      : false;
  }
  if (memberless.has(type.name)) return false;
  const row = catalog.row(type.name);
  if (!row && type.name !== "Node") return undefined;

  const families = row ? [type.name] : ["Node", "Object"];
  const members = catalog.named(name, "member").filter(({ family }) => families.includes(family));
  const [only] = members;
  // Only a loop's item is sure not to be null.
  if (only && members.length === 1 && families.includes(only.receiver) && target.kind === "item")
    return declared(only, [target], span);
  return row && !only && !row.parameters.some((variable) => fold(variable.name) === fold(name)) ? false : undefined;
}

function unknownMember({ name, span }: Site, type: Type, { catalog }: Scope): never {
  if (type.columns) {
    const keys = type.columns.map(({ key }) => key);
    const hint = `${didYouMean(name, keys) ?? "Put this stage before the one that makes rows."} The columns: ${keys.join(", ")}.`;
    refuse("unknown-member", `These rows have no column "${name}".`, span, hint);
  }
  const members = [
    ...(catalog.row(type.name)?.parameters ?? []),
    ...catalog.ofKind("member").filter(({ family }) => family === type.name),
  ];
  const names = members.map((member) => member.name);
  const [call] = catalog.named(name, "query", "call", "command").filter(({ family }) => family === type.name);
  const hint = call
    ? `It is a call: | call ${call.name}()`
    : (didYouMean(name, [...names, ...catalog.ofKind("source").map((source) => source.name)]) ??
      (names.length > 0 ? `Its members: ${names.join(", ")}.` : "The item itself is $. Text goes in quotes."));
  refuse("unknown-member", `No ${type.name} has a member "${name}".`, span, hint);
}

function unknownSource({ name, span }: Site, { catalog, names }: Scope): never {
  const sources = catalog.ofKind("source").map((source) => source.name);
  const [lookup] = catalog.named(name, "godot");
  const hint = lookup
    ? `Write: godot.${lookup.name}(...)`
    : (didYouMean(name, [...sources, ...names.keys()]) ??
      (/^[A-Z]/.test(name)
        ? `For a node write godot.find("${name}"); for a class, nodes | where $ is ${name}; for text, put it in quotes.`
        : `A let lasts for one request. The sources: ${sources.join(", ")}.`));
  refuse("unknown-source", `There is no source or let named "${name}".`, span, hint);
}
