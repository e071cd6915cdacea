/** Gives each name of a request its meaning, and refuses what cannot work. */
import type { Expression, Statement } from "../ast.ts";
import type { Catalog } from "../catalog.ts";
import { limits, tooComplex } from "../limits.ts";
import { fold } from "../names.ts";
import { listOf, truth, variant, type Instruction, type Term } from "../plan.ts";
import type { Tagged, Value } from "../values.ts";
import { resolveCall } from "./calls.ts";
import { constant, isConstantName, memberOnly, resolveMember, resolveName, resolveVariable } from "./names.ts";
import { condition, negation, resolveBinary } from "./operators.ts";
import { literal, refuse, type Scope } from "./scope.ts";
import { resolvePipeline } from "./stages.ts";

export interface Setting {
  catalog: Catalog;
  readOnly: boolean;
  /** Names that stand for data, as if a `let` had bound them. */
  bindings?: Record<string, Value>;
}

export function resolve(
  statements: Statement[],
  query: string,
  { catalog, readOnly, bindings = {} }: Setting,
): Instruction[] {
  const scope: Scope = { query, catalog, readOnly, names: new Map(), items: [], mayWrite: true, depth: 0 };
  for (const [name, value] of Object.entries(bindings)) scope.names.set(name, (span) => literal(value, span));
  const advancesTime = statements.some(({ kind }) => kind === "step" || kind === "wait");
  return statements.map((statement) => resolveStatement(statement, scope, advancesTime));
}

function resolveStatement(statement: Statement, scope: Scope, advancesTime: boolean): Instruction {
  const { span } = statement;
  if (scope.readOnly && (statement.kind === "step" || statement.kind === "wait")) {
    refuse(
      "permission-denied",
      `\`${statement.kind}\` runs the game, and rql-query only reads.`,
      span,
      "Send this to game-play.",
    );
  }
  switch (statement.kind) {
    case "step":
      return { kind: "step", frames: resolveExpression(statement.frames, scope), span };
    case "assert":
      return { kind: "assert", condition: condition(resolveExpression(statement.condition, scope)), span };
    case "wait": {
      const within = statement.within ? resolveExpression(statement.within, scope) : literal(limits.waitFrames, span);
      return { kind: "wait", condition: condition(resolveExpression(statement.condition, scope)), within, span };
    }
    case "value": {
      refuseAssignment(statement.value, scope);
      const value = realized(resolveExpression(statement.value, scope));
      if (!statement.name) return { kind: "value", value, span };
      // As frames pass, a node can be freed under its name.
      const variable = { type: !advancesTime ? value.type : value.type.name === "Array" ? listOf(variant) : variant };
      scope.names.set(statement.name, (at) => ({ kind: "variable", variable, type: variable.type, span: at }));
      return { kind: "value", value, variable, span };
    }
  }
}

/** `node.visible = false` would compare, answer false, and look as if it had worked. */
function refuseAssignment(value: Expression, { query }: Scope): void {
  if (value.kind !== "binary" || query.slice(value.left.span.end, value.right.span.start).trim() !== "=") return;
  const { left, right } = value;
  const written = ({ span }: Expression): string => query.slice(span.start, span.end);
  let base = left;
  while (base.kind === "member" || base.kind === "index") base = base.target;
  const member = query.slice(base.span.end, left.span.end).replace(/^\./, "");
  const hint = member ? `${written(base)} | set ${member} = ${written(right)}` : `let ${written(value)}`;
  refuse("syntax-error", "Only `set` and `let` assign.", value.span, `Write: ${hint}`);
}

function resolveExpression(expression: Expression, outer: Scope): Term {
  const { span } = expression;
  if (outer.depth > limits.depth) throw tooComplex(`An expression is at most ${limits.depth} operations deep.`, span);
  const scope = { ...outer, depth: outer.depth + 1 };
  const inner = (part: Expression): Term => resolveExpression(part, scope);

  // After `select position.x`, the same words name that column.
  const words = scope.query.slice(span.start, span.end);
  if (expression.kind !== "literal" && scope.items[0]?.type.columns?.some(({ key }) => key === words))
    return resolveName(words, span, scope);

  switch (expression.kind) {
    case "literal":
      return literal(expression.value, span);
    case "name":
      return resolveName(expression.name, span, scope);
    case "variable":
      return resolveVariable(expression.name, span, scope);
    case "member": {
      const isConstant =
        /^[A-Z]\w*(\.\w+)+$/.test(words) && isConstantName(expression.name) && !scope.names.has(words.split(".")[0]!);
      if (isConstant) return constant(words, span);
      return resolveMember(
        realized(inner(expression.target)),
        { name: expression.name, span: expression.nameSpan },
        span,
        scope,
      );
    }
    case "call":
      return resolveCall(expression, scope, resolveExpression);
    case "index":
      return {
        kind: "runtime",
        name: "ops.index",
        args: [inner(expression.target), inner(expression.key)],
        type: variant,
        span,
      };
    case "list": {
      const elements = expression.elements.map(inner);
      const values = literalValues(elements);
      return values ? literal(values, span) : { kind: "list", elements, type: listOf(variant), span };
    }
    case "dictionary": {
      const entries = expression.entries.map(([key, value]): [Term, Term] => [inner(key), inner(value)]);
      const pairs = entries.map(literalValues);
      if (pairs.every((pair) => pair !== undefined)) return literal({ $t: "Dictionary", v: pairs }, span);
      return { kind: "dictionary", entries, type: { name: "Dictionary" }, span };
    }
    case "not":
      return negation(inner(expression.operand), span);
    case "binary":
      return resolveBinary(expression.operator, inner(expression.left), inner(expression.right), span);
    case "is": {
      const operand = inner(expression.operand);
      if (fold(expression.type) === "null")
        return { kind: "isNull", operand: memberOnly(operand), type: { name: "bool" }, span };
      return { kind: "is", operand, site: { name: expression.type, span: expression.typeSpan }, type: truth, span };
    }
    case "conditional": {
      const [whenTrue, whenFalse] = [inner(expression.whenTrue), inner(expression.whenFalse)];
      return {
        kind: "conditional",
        condition: condition(inner(expression.condition)),
        whenTrue,
        whenFalse,
        type: variant,
        span,
      };
    }
    case "pipeline":
      return resolvePipeline(expression, scope, resolveExpression);
  }
}

/** Where no property says what {$type: ...} is for, it is built at once, so that `let` shares the one resource. */
function realized(term: Term): Term {
  const keys =
    term.kind === "dictionary"
      ? literalValues(term.entries.map(([key]) => key))
      : term.kind === "literal" && term.type.name === "Dictionary"
        ? ((term.value as Tagged).v as [Value, Value][]).map(([key]) => key)
        : undefined;
  if (!keys?.includes("$type")) return term;
  return { kind: "runtime", name: "rt.realize", args: [term], type: variant, span: term.span };
}

function literalValues(terms: Term[]): Value[] | undefined {
  return terms.every((term) => term.kind === "literal") ? terms.map(({ value }) => value) : undefined;
}
