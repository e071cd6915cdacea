/** Operators, as GDScript's own where the operands' types allow it and as the runtime's elsewhere. */
import type { Arithmetic, BinaryOperator, Search } from "../ast.ts";
import type { Span } from "../fault.ts";
import { truth, variant, type Term } from "../plan.ts";
import { memberOnly } from "./names.ts";
import { refuse } from "./scope.ts";

const arithmetic: Record<Arithmetic, string> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "%": "modulo",
};
const searches: Record<Search, string> = {
  contains: "contains",
  startswith: "starts_with",
  endswith: "ends_with",
  matches: "matches",
  in: "within",
};

export const isNumber = ({ type }: Term): boolean => type.name === "int" || type.name === "float";
const both = (left: Term, right: Term, name: string): boolean => left.type.name === name && right.type.name === name;

/** The term as true, false or missing; anything else is an error. */
export function condition(term: Term): Term {
  if (term.type.name === "bool" || term.type.name === "truth") return term;
  if (term.type.name !== "Variant") {
    const hint = term.type.element ? "Compare its size: len(list) > 0" : 'Compare it: x > 0, x != null, name == "X"';
    refuse("type-mismatch", `A condition must be true or false, not ${term.type.name}.`, term.span, hint);
  }
  return { kind: "runtime", name: "ops.truth", args: [term], type: truth, span: term.span };
}

export function negation(operand: Term, span: Span): Term {
  const tested = condition(operand);
  return { kind: "not", operand: tested, type: tested.type, span };
}

export function resolveBinary(operator: BinaryOperator, left: Term, right: Term, span: Span): Term {
  const native = (name: string): Term => ({ kind: "native", operator, left, right, type: { name }, span });
  switch (operator) {
    case "and":
    case "or":
      return { kind: "logic", operator, left: condition(left), right: condition(right), type: truth, span };
    case "!=":
      return negation(resolveBinary("==", left, right, span), span);
    case "==":
      if (right.kind === "literal" && right.value === null)
        return { kind: "equal", left: memberOnly(left), right, type: truth, span };
      return both(left, right, "String") || both(left, right, "int")
        ? native("bool")
        : { kind: "equal", left, right, type: truth, span };
    case "<":
    case "<=":
    case ">":
    case ">=":
      return both(left, right, "int") ? native("bool") : { kind: "order", operator, left, right, type: truth, span };
    case "+":
    case "-":
    case "*":
    case "/":
    case "%": {
      const numeric = isNumber(left) && isNumber(right);
      const name = operator !== "/" && both(left, right, "int") ? "int" : "float";
      const divides = operator === "/" || (operator === "%" && name === "int");
      const isPositive = right.kind === "literal" && typeof right.value === "number" && right.value > 0;
      if (numeric && (divides ? isPositive : operator !== "%")) return native(name);
      if (operator === "+" && left.type.name === "String" && ["String", "int"].includes(right.type.name))
        return native("String");
      const textual =
        operator === "+" &&
        [left, right].some(({ type }) => type.name === "String") &&
        [left, right].every((side) => side.type.name === "String" || isNumber(side));
      const type = numeric ? { name } : textual ? { name: "String" } : variant;
      return { kind: "runtime", name: `ops.${arithmetic[operator]}`, args: [left, right], type, span };
    }
    default:
      return { kind: "runtime", name: `ops.${searches[operator]}`, args: [left, right], type: truth, span };
  }
}
