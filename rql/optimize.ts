/** Rewrites a pipeline so that it does less work for the same answer. */
import { variant, type Item, type Step, type Term } from "./plan.ts";
import { literal } from "./resolve/scope.ts";

type Pipeline = Term & { kind: "pipeline" };

export function optimize(pipeline: Pipeline): Pipeline {
  return narrowSource({ ...pipeline, steps: narrowGets(sliceBeforeSelect(pipeline.steps)) });
}

/** The tests that must all hold, in order. */
export function conjuncts(term: Term): Term[] {
  return term.kind === "logic" && term.operator === "and"
    ? [...conjuncts(term.left), ...conjuncts(term.right)]
    : [term];
}

/** `select | first` makes only the rows that are kept. */
function sliceBeforeSelect(steps: Step[]): Step[] {
  const at = steps.findIndex(
    (step, index) => step.kind === "select" && !isNumbered(step.item) && steps[index + 1]?.kind === "first",
  );
  if (at < 0) return steps;
  const [select, first] = [steps[at]!, steps[at + 1]!];
  return sliceBeforeSelect(
    steps.toSpliced(at, 2, { ...first, item: { type: select.item.type }, output: select.item.type }, select),
  );
}

function narrowSource(pipeline: Pipeline): Pipeline {
  return { ...pipeline, source: narrowed(pipeline.source, pipeline.steps[0]) };
}

function narrowGets(steps: Step[]): Step[] {
  return steps.map((step, at) =>
    step.kind === "get" ? { ...step, value: narrowed(step.value, steps[at + 1]) } : step,
  );
}

/**
 * Tells a source or member that is tagged `@narrows` what the next stage will keep, through those of its parameters
 * that are named `type`, `name` and `count`. It may then leave the rest out. The stage itself stays.
 */
function narrowed(term: Term, next: Step | undefined): Term {
  if (term.kind === "member" || term.kind === "lookup") return { ...term, streamed: true };
  if (!next || isNumbered(next.item)) return term;
  if (term.kind !== "declared" || !("narrows" in term.declaration.tags)) return term;
  const { declaration, span } = term;
  const wanted = keptBy(next);
  const hints = declaration.parameters.map(({ name, type }) => wanted[name] ?? literal(type === "int" ? 0 : "", span));
  return { ...term, args: [...term.args.slice(0, declaration.kind === "member" ? 1 : 0), ...hints] };
}

function keptBy(step: Step): Record<string, Term | undefined> {
  if (step.kind === "first") {
    const count = step.count ?? literal(1, step.span);
    return count.kind === "literal" && count.type.name === "int" ? { count } : {};
  }
  if (step.kind !== "where") return {};
  const tests = conjuncts(step.condition);
  const [type] = tests.flatMap((test) => classRequiredBy(test, step.item) ?? []);
  const [name] = tests.flatMap((test) => textRequiredBy(test, step.item, "own-name") ?? []);
  return { type, name };
}

function classRequiredBy(test: Term, item: Item): Term | undefined {
  const { span } = test;
  if (test.kind === "is" && isItem(test.operand, item))
    return { kind: "typeName", site: test.site, type: variant, span };
  const exact = textRequiredBy(test, item, "type-name");
  return exact && { kind: "runtime", name: "rt.exact_class", args: [exact], type: variant, span };
}

/** The text in `member == "text"`, for the item's member that has this tag. */
function textRequiredBy(test: Term, item: Item, tag: string): Term | undefined {
  if (test.kind !== "native" || test.operator !== "==" || test.right.kind !== "literal") return undefined;
  const { left, right } = test;
  return left.kind === "declared" && tag in left.declaration.tags && isItem(left.args[0], item) ? right : undefined;
}

function isItem(term: Term | undefined, item: Item): boolean {
  return term?.kind === "item" && term.item === item;
}

function isNumbered({ usesIndex, usesCount }: Item): boolean {
  return Boolean(usesIndex || usesCount);
}
