/** What `f(...)` and `x.f(...)` mean. */
import type { Aggregate, Expression, Stage } from "../ast.ts";
import { signature, type Declaration } from "../catalog.ts";
import type { Span } from "../fault.ts";
import { didYouMean, fold } from "../names.ts";
import { variant, type Site, type Term } from "../plan.ts";
import { declared, itemTerm, memberOnly } from "./names.ts";
import { condition, isNumber } from "./operators.ts";
import { literal, refuse, type Scope } from "./scope.ts";

type Call = Expression & { kind: "call" };
type Resolve = (expression: Expression, scope: Scope) => Term;

const constructors =
  /^(Vector[234]i?|Rect2i?|Plane|Quaternion|Color|AABB|Transform[23]D|Basis|Projection|NodePath|StringName|String|Packed\w+Array)$/;

/** The functions that do not evaluate all their arguments, or that can see a missing one. */
export const specialForms = {
  has: { usage: "has(member)", doc: "Whether the item has the member." },
  if: { usage: "if(condition, a, b)", doc: "The same as condition ? a : b." },
  coalesce: { usage: "coalesce(a, b, ...)", doc: "The first value that is neither missing nor null." },
};

export function resolveCall(call: Call, scope: Scope, resolve: Resolve): Term {
  const { callee, span } = call;
  const args = (): Term[] => call.args.map((argument) => resolve(argument, scope));
  if (callee.kind === "name") return resolveFunction(call, { name: callee.name, span: callee.span }, args(), scope);
  if (callee.kind !== "member")
    refuse("syntax-error", "This cannot be called.", callee.span, "Put a space before the parenthesis.");

  const { target, name } = callee;
  const site = { name, span: callee.nameSpan };
  if (target.kind === "name" && !scope.names.has(target.name)) {
    if (fold(target.name) === "godot") return resolveLookup(site, args(), span, scope);
    if (/^mathf?$/i.test(target.name)) return resolveFunction(call, site, args(), scope);
    if (name === "new" && /^[A-Z]/.test(target.name))
      return literal({ $t: "Dictionary", v: [["$type", target.name]] }, span);
  }
  const overList = listPipeline(fold(name), target, call);
  if (overList) return present(resolve(overList, scope));
  return {
    kind: "method",
    target: resolve(target, scope),
    site,
    args: args(),
    mayWrite: scope.mayWrite,
    type: variant,
    span,
  };
}

function resolveFunction({ span }: Call, site: Site, args: Term[], scope: Scope): Term {
  const { name } = site;
  if (constructors.test(name)) {
    const list: Term = { kind: "list", elements: args, type: variant, span };
    return { kind: "runtime", name: "rt.construct", args: [literal(name, span), list], type: variant, span };
  }
  if (Object.hasOwn(specialForms, fold(name)))
    return resolveSpecial(fold(name) as keyof typeof specialForms, args, span);
  const [item] = scope.items;
  const [declaration] = scope.catalog.named(name, "function");
  if (declaration) return invocation(declaration, args, span);
  const [lookup] = scope.catalog.named(name, "godot");
  if (lookup && !item) return invocation(lookup, args, span);
  if (item && !["int", "float", "record"].includes(item.type.name)) {
    return { kind: "method", target: itemTerm(item, span), site, args, mayWrite: scope.mayWrite, type: variant, span };
  }
  const [call] = scope.catalog.named(name, "query", "call", "command");
  const functions = [...scope.catalog.ofKind("function").map((each) => each.name), ...Object.keys(specialForms)];
  const hint = call
    ? `It is called on an item: ${call.family === "Node" ? "root" : call.receiver.toLowerCase()} | call ${signature(call)}`
    : scope.catalog.named(name, "source").length > 0
      ? `A source takes no arguments: ${name} | where ...`
      : (didYouMean(name, functions) ?? "rql-schema functions lists them. For GDScript, use script-execute.");
  refuse("unknown-function", `There is no function "${name}".`, site.span, hint);
}

function resolveSpecial(form: keyof typeof specialForms, args: Term[], span: Span): Term {
  const [first, second, third] = args;
  if (form === "has" && first && !second) {
    const operand = memberOnly("site" in first ? { ...first, site: { ...first.site, optional: true } } : first);
    if (first.kind === "literal")
      refuse("type-mismatch", "has takes a member, not text.", first.span, 'Write has(name), or has(props["a/b"]).');
    return { kind: "has", operand, type: { name: "bool" }, span };
  }
  if (form === "if" && first && second && third && args.length === 3) {
    return {
      kind: "conditional",
      condition: condition(first),
      whenTrue: second,
      whenFalse: third,
      type: variant,
      span,
    };
  }
  if (form === "coalesce" && first) return { kind: "coalesce", options: args, type: variant, span };
  refuse("arity", `${form} cannot take ${args.length} argument(s).`, span, `Write ${specialForms[form].usage}`);
}

function resolveLookup({ name, span: nameSpan }: Site, args: Term[], span: Span, { catalog }: Scope): Term {
  const [declaration] = catalog.named(name, "godot");
  if (declaration) return invocation(declaration, args, span);
  const names = catalog.ofKind("godot").map((each) => each.name);
  refuse(
    "unknown-function",
    `There is no godot.${name}.`,
    nameSpan,
    didYouMean(name, names) ?? `There are: ${names.join(", ")}.`,
  );
}

function invocation(declaration: Declaration, args: Term[], span: Span): Term {
  const { parameters } = declaration;
  const required = parameters.filter((each) => !each.default && !each.rest).length;
  if (args.length < required || (args.length > parameters.length && !parameters.at(-1)?.rest)) {
    refuse(
      "arity",
      `${declaration.name} cannot take ${args.length} argument(s).`,
      span,
      `Write ${signature(declaration)}`,
    );
  }
  const fits = (argument: Term, at: number): boolean => {
    const wanted = parameters[at]?.rest === undefined ? parameters[at]?.type : undefined;
    if (isNumber(argument)) return wanted === "float" || wanted === "Variant" || wanted === argument.type.name;
    return argument.type.name === "String" && wanted === "String";
  };
  const term = declared(declaration, args, span, args.every(fits));
  const mayBeMissing = args.some(({ type }) => type.name === "Variant" || type.name === "truth");
  return mayBeMissing ? { ...term, type: variant } : term;
}

/** A list's methods take an expression about each element, so they are short pipelines. */
function listPipeline(method: string, source: Expression, { args, span }: Call): Expression | undefined {
  if (args.length > 1) return undefined;
  const [argument] = args;
  const tested: Expression = argument ?? { kind: "variable", name: "$", span };
  const where = (test?: Expression): Stage[] => (test ? [{ kind: "where", condition: test, span }] : []);
  const pipeline = (...stages: Stage[]): Expression => ({ kind: "pipeline", source, stages, span });
  const found = (test: Expression | undefined, count: number): Expression => ({
    kind: "binary",
    operator: "==",
    left: pipeline(...where(test), { kind: "first", span }, { kind: "count", span }),
    right: { kind: "literal", value: count, span },
    span,
  });
  switch (method) {
    case "any":
      return found(argument, 1);
    case "all": {
      const [yes, no] = [true, false].map((value): Expression => ({ kind: "literal", value, span })) as [
        Expression,
        Expression,
      ];
      const orFalse: Expression = {
        kind: "call",
        callee: { kind: "name", name: "coalesce", span },
        args: [tested, no],
        span,
      };
      return found({ kind: "binary", operator: "!=", left: orFalse, right: yes, span }, 0);
    }
    case "count":
    case "first":
      return pipeline(...where(argument), { kind: method, span });
    case "where":
    case "filter":
      return pipeline(...where(tested));
    case "map":
      return pipeline({ kind: "get", value: tested, span });
    case "sum":
    case "avg":
    case "min":
    case "max":
      return pipeline({ kind: "aggregate", aggregate: method satisfies Aggregate, value: argument, span });
    default:
      return undefined;
  }
}

/** Makes a list's method missing where the list is. */
function present(term: Term): Term {
  if (term.kind === "native") {
    const left = present(term.left);
    return left.type.name === "Variant"
      ? { kind: "equal", left, right: term.right, type: { name: "truth" }, span: term.span }
      : term;
  }
  return term.kind === "pipeline" && term.source.type.name === "Variant"
    ? { ...term, ifPresent: true, type: variant }
    : term;
}
