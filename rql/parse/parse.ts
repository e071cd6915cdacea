import { LRUCache } from "lru-cache";
import { grammar, type Grammar, type Node, type Semantics } from "ohm-js";
import type { Aggregate, BinaryOperator, Column, Expression, Stage, Statement } from "../ast.ts";
import type { Span } from "../fault.ts";
import { listValue, numberValue, unescape } from "../literal.ts";
import { fold } from "../names.ts";
import source from "./rql.ohm?raw";
import { Skeleton, withoutTexts } from "./skeleton.ts";
import { syntaxFault } from "./syntax-errors.ts";

let loaded: { rql: Grammar; semantics: Semantics } | undefined;
/** The request being parsed. */
let skeleton: Skeleton;
/** The parse trees of recent skeletons. One holds a few kilobytes for each character. */
const trees = new LRUCache<string, Node>({
  maxSize: 3000,
  maxEntrySize: 300,
  sizeCalculation: (_, text) => text.length + 1,
});

/** Builds the parser, which takes a tenth of a second, ahead of the first query. */
export function prepareParser(): void {
  loaded ??= load();
}

export function parse(query: string): Statement[] {
  skeleton = new Skeleton(query);
  return ast<Statement[]>(trees.get(skeleton.text) ?? treeOf(query));
}

function treeOf(query: string): Node {
  const { rql, semantics } = (loaded ??= load());
  const match = rql.match(skeleton.text);
  if (match.failed()) {
    const at = skeleton.offset(match.getRightmostFailurePosition());
    throw syntaxFault(query, at, withoutTexts(query.slice(0, at)), match.getExpectedText());
  }
  const tree = semantics(match) as Node;
  trees.set(skeleton.text, tree);
  return tree;
}

const ast = <T = Expression>(node: Node): T => (node as unknown as { ast(): T }).ast();
const each = <T = Expression>(iteration: Node): T[] => iteration.children.map((child) => ast<T>(child));
const listed = <T = Expression>(list: Node): T[] => each<T>(list.asIteration());
const optional = (iteration: Node): Expression | undefined => each(iteration)[0];
const spanOf = ({ source }: Node): Span => ({
  start: skeleton.offset(source.startIdx),
  end: skeleton.offset(source.endIdx),
});
const joining = (first: Span, last: Span): Span => ({ start: first.start, end: last.end });
const word = ({ source }: Node): string => skeleton.written(source.startIdx, source.endIdx);
const wordOrText = (node: Node): string => (node.ctorName === "text" ? textOf(node) : word(node));
const textOf = (node: Node): string => unescape(skeleton.bodies.get(node.source.endIdx - 2) ?? "");
const negated = (operand: Expression, not: Node): Expression =>
  not.children.reduce<Expression>((inner) => ({ kind: "not", operand: inner, span: inner.span }), operand);

const spellings: Record<string, string> = {
  "=": "==",
  "===": "==",
  "<>": "!=",
  "!==": "!=",
  "&&": "and",
  "||": "or",
  "-": "-",
};

function binary(left: Expression, written: string, right: Expression): Expression {
  const operator = (spellings[written] ?? fold(written)) as BinaryOperator;
  return { kind: "binary", operator, left, right, span: joining(left.span, right.span) };
}

function chain(first: Node, operators: Node, rest: Node): Expression {
  return each(rest).reduce((left, right, at) => binary(left, operators.child(at).sourceString, right), ast(first));
}

function typeTest(operand: Expression, not: Node, type: Node): Expression {
  const typeSpan = spanOf(type);
  return negated({ kind: "is", operand, type: word(type), typeSpan, span: joining(operand.span, typeSpan) }, not);
}

type Wrap = (inner: Expression) => Expression;
type Ast = Expression | Stage | Statement | Statement[] | Column | Column[] | Wrap | object;

function load(): { rql: Grammar; semantics: Semantics } {
  const rql = grammar(source);
  const semantics = rql.createSemantics().addOperation<Ast>("ast", {
    Request: (statements, _end) => listed<Statement>(statements),
    Statement_let(_let, name, _equals, value) {
      return { kind: "value", name: word(name), value: ast(value), span: spanOf(this) };
    },
    Statement_step(_step, frames) {
      return { kind: "step", frames: ast(frames), span: spanOf(this) };
    },
    Statement_wait(_wait, condition, _within, frames) {
      return { kind: "wait", condition: ast(condition), within: optional(frames), span: spanOf(this) };
    },
    Statement_assert(_assert, condition) {
      return { kind: "assert", condition: ast(condition), span: spanOf(this) };
    },
    Statement_pipeline(value) {
      return { kind: "value", value: ast(value), span: spanOf(this) };
    },
    Pipeline(from, _pipes, stages) {
      if (stages.numChildren === 0) return ast(from);
      return { kind: "pipeline", source: ast(from), stages: each<Stage>(stages), span: spanOf(this) };
    },

    Stage: (stage) => ({ ...ast<object>(stage), span: spanOf(stage) }),
    Stage_where: (_, condition) => ({ kind: "where", condition: ast(condition) }),
    Stage_select: (_, columns) => ({ kind: "select", columns: ast(columns) }),
    Stage_sort: (_, keys) => ({ kind: "sort", keys: listed(keys) }),
    Stage_first: (_, count) => ({ kind: "first", count: optional(count) }),
    Stage_limit: (_, count) => ({ kind: "first", count: ast(count) }),
    Stage_skip: (_, count) => ({ kind: "skip", count: ast(count) }),
    Stage_get: (_, value) => ({ kind: "get", value: ast(value) }),
    Stage_recurse: (_, children, options) =>
      Object.assign({ kind: "recurse", children: ast(children) }, ...each(options)),
    Stage_distinct: (_, value) => ({ kind: "distinct", value: optional(value) }),
    Stage_group: (_, columns) => ({ kind: "group", columns: ast(columns) }),
    Stage_count: (_count, _open, _star, _close) => ({ kind: "count" }),
    Stage_aggregate: (name, value) => ({
      kind: "aggregate",
      aggregate: name.sourceString as Aggregate,
      value: optional(value),
    }),
    Stage_describe: (_word) => ({ kind: "describe" }),
    Stage_set: (_, assignments) => ({ kind: "set", assignments: listed(assignments) }),
    Stage_call: (_, call) => ({ kind: "call", call: ast(call) }),

    Columns: (first, _commas, rest) => [ast<Column>(first), ...each<Column>(rest)],
    Column_named: (name, _, value) => ({ name: wordOrText(name), value: ast(value) }),
    Column_plain: (value, _, name) => ({ name: name.children.map(wordOrText)[0], value: ast(value) }),
    SortKey: (value, direction) => ({
      value: ast(value),
      descending: fold(direction.children[0]?.sourceString ?? "") === "desc",
    }),
    RecurseOption: (option, _, value) => ({
      [fold(option.sourceString) === "maxdepth" ? "maxDepth" : "includeSelf"]: ast(value),
    }),
    Assignment(place, operator, value) {
      const compound = operator.sourceString.slice(0, -1);
      return { place: ast(place), value: compound ? binary(ast(place), compound, ast(value)) : ast(value) };
    },

    Expression_plain: (value, _closer) => ast(value),
    Expression_full(condition, _question, yes, _colon, no) {
      const [whenTrue, whenFalse] = [optional(yes), optional(no)];
      if (!whenTrue) return ast(condition);
      return { kind: "conditional", condition: ast(condition), whenTrue, whenFalse, span: spanOf(this) };
    },
    Or: chain,
    And: chain,
    Sum: chain,
    Product: chain,
    Not(nots, operand) {
      return nots.numChildren === 0 ? ast(operand) : { ...negated(ast(operand), nots), span: spanOf(this) };
    },
    Comparison_itemIs: (is, not, type) => typeTest({ kind: "variable", name: "$", span: spanOf(is) }, not, type),
    Comparison_test: (left, tests) => each<Wrap>(tests).reduce<Expression>((inner, test) => test(inner), ast(left)),
    Test_is: (_, not, type) => (operand: Expression) => typeTest(operand, not, type),
    Test_compare: (not, operator, right) => (left: Expression) =>
      negated(binary(left, operator.sourceString, ast(right)), not),
    Unary(minuses, operand) {
      const span = spanOf(this);
      if (minuses.numChildren % 2 === 0) return ast(operand);
      if (/^(\d[\d_]*(\.\d+)?|\.\d+)(e[+-]?\d+)?$/.test(operand.sourceString)) {
        return { kind: "literal", value: numberValue(`-${word(operand).toLowerCase()}`), span };
      }
      return { ...binary({ kind: "literal", value: -1, span }, "*", ast(operand)), span };
    },
    Postfix: (primary, _touching, suffixes) =>
      each<Wrap>(suffixes).reduce<Expression>((inner, suffix) => suffix(inner), ast(primary)),
    Suffix: (suffix) => (target: Expression) => ({
      ...ast<Wrap>(suffix)(target),
      span: joining(target.span, spanOf(suffix)),
    }),
    Suffix_member: (_, name) => (target: Expression) => ({
      kind: "member",
      target,
      name: word(name),
      nameSpan: spanOf(name),
    }),
    Suffix_call: (_open, args, _comma, _close) => (callee: Expression) => ({
      kind: "call",
      callee,
      args: listed(args),
    }),
    Suffix_index: (_open, key, _close) => (target: Expression) => ({ kind: "index", target, key: ast(key) }),

    Primary: (primary) => ({ ...ast<object>(primary), span: spanOf(primary) }),
    List(_open, elements, _comma, close) {
      const numbers = skeleton.lists.get(close.source.endIdx - "[0]".length);
      return numbers ? { kind: "literal", value: listValue(numbers) } : { kind: "list", elements: listed(elements) };
    },
    Dictionary: (_open, entries, _comma, _close) => ({ kind: "dictionary", entries: listed(entries) }),
    Entry_named: (key, _, value) => [{ kind: "literal", value: wordOrText(key), span: spanOf(key) }, ast(value)],
    Entry_computed: (key, _, value) => [ast(key), ast(value)],
    Parenthesized: (_open, first, _commas, rest, _close) =>
      rest.numChildren === 0 ? ast(first) : { kind: "list", elements: [ast(first), ...each(rest)] },
    text(_prefix, _quoted) {
      return { kind: "literal", value: textOf(this) };
    },
    number(_digits) {
      return { kind: "literal", value: numberValue(word(this).toLowerCase()) };
    },
    constant(_word) {
      return { kind: "literal", value: JSON.parse(this.sourceString) as boolean | null };
    },
    name(_word) {
      return { kind: "name", name: word(this) };
    },
    variable(_dollar, _rest) {
      return { kind: "variable", name: word(this) };
    },
  });
  return { rql, semantics };
}
