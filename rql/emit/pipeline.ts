/** A pipeline as loops. Stages that look at one item at a time share one loop, so `first` can stop it early. */
import { conjuncts, optimize } from "../optimize.ts";
import type { Item, Step, Term } from "../plan.ts";
import { streams } from "../resolve/stages.ts";
import type { Code } from "./code.ts";
import { missing, Terms } from "./terms.ts";

type Pipeline = Term & { kind: "pipeline" };

/** Items that have not been looped over yet. */
export interface Stream {
  /** Writes a loop with `body` inside it, which ends as soon as any of `until` is true. */
  each(body: (item: string) => void, until: string[]): void;
  /** The variable that holds all the items, if one does. */
  list?: string;
  /** GDScript for whether the result is one item rather than a list. */
  single: string;
  /** After a `set`: the receipt's rows and their total. */
  writes?: string;
}

function emitPipeline(code: Code, pipeline: Pipeline): string {
  if (!pipeline.ifPresent) {
    const plan = optimize(pipeline);
    const source = termsOf(code).emit(plan.source);
    const compute = (): string => valueOf(code, streamFrom(code, source, plan));
    return code.rowMakers.has(source) ? compute() : code.once(source, compute);
  }
  const variable = { type: pipeline.source.type };
  const source = termsOf(code).emit(pipeline.source);
  code.names.set(variable, { value: source });
  const result = code.hold("MISSING");
  code.block(`if not ops.is_absent(${source})`, () => {
    const present: Pipeline = {
      ...pipeline,
      ifPresent: false,
      source: { ...pipeline.source, kind: "variable", variable },
    };
    code.line(`${result} = ${emitPipeline(code, present)}`);
  });
  return result;
}

export function termsOf(code: Code): Terms {
  return new Terms(code, emitPipeline);
}

export function streamOf(code: Code, pipeline: Pipeline): Stream {
  const plan = optimize(pipeline);
  return streamFrom(code, termsOf(code).emit(plan.source), plan);
}

/** `value` holds the value of the pipeline's source. */
function streamFrom(code: Code, value: string, { source, steps }: Pipeline): Stream {
  const isList = streams(source.type);
  const list = code.attempt(`streams.${isList === false ? "spread" : "items"}(${value})`, source.span);
  const start = over(code, list, isList === undefined ? code.hold(`streams.is_single(${value})`) : String(!isList));
  return steps.reduce((stream, step) => through(code, stream, step), withRowsMade(code, start, value));
}

/** `elements` are those of `value`. Where they are only keys, each row is made as the loop reaches it. */
function withRowsMade(code: Code, elements: Stream, value: string): Stream {
  const maker = code.rowMakers.get(value);
  if (!maker) return elements;
  const made = (key: string): string => code.hold(`${maker}.call(${key}) if ${maker} else ${key}`);
  return { single: elements.single, each: (body, until) => elements.each((key) => body(made(key)), until) };
}

export function valueOf(code: Code, stream: Stream): string {
  const list = collect(code, stream);
  return stream.single === "false"
    ? list
    : code.hold(`(${list}[0] if ${list} else null) if ${stream.single} else ${list}`);
}

export function collect(code: Code, stream: Stream): string {
  if (stream.list) return stream.list;
  const list = code.hold("[]");
  stream.each((item) => code.line(`${list}.append(${item})`), []);
  return list;
}

/** At least the first `most` items, and how many there are in all. The others are not kept. */
export function sample(code: Code, stream: Stream, most: string): [items: string, total: string] {
  if (stream.list) return [stream.list, `${stream.list}.size()`];
  const [items, total] = [code.hold("[]"), code.hold("0")];
  stream.each((item) => {
    code.line(`if ${total} <= ${most}: ${items}.append(${item})`);
    code.line(`${total} += 1`);
  }, []);
  return [items, total];
}

export function over(code: Code, list: string, single: string): Stream {
  return {
    list,
    single,
    each(body, until) {
      const item = code.fresh();
      code.block(`for ${item} in ${list}`, () => {
        guard(code, until);
        body(item);
      });
    },
  };
}

function guard(code: Code, until: string[]): void {
  if (until.length > 0) code.line(`if ${until.join(" or ")}: break`);
  // Asking costs as much as a simple loop's body, so it is done for one item in sixteen.
  code.line("turns += 1");
  code.line("if turns & 15 == 0 and rt.halted(): return");
}

/** The stream, with each of its items known to the terms as `item`. A stage that `writes` reuses no value. */
function bound(code: Code, input: Stream, item: Item, writes = false): Stream {
  const keep = writes ? undefined : code.reserve();
  const stream = item.usesCount ? over(code, collect(code, input), input.single) : input;
  const count = item.usesCount ? code.hold(`${stream.list}.size()`) : undefined;
  return {
    ...stream,
    writes: undefined,
    each(body, until) {
      const position = item.usesIndex ? code.hold("-1") : undefined;
      stream.each((value) => {
        if (position) code.line(`${position} += 1`);
        code.names.set(item, { value, position, count });
        code.inStage(keep, () => body(value));
      }, until);
    },
  };
}

export function through(code: Code, input: Stream, step: Step): Stream {
  const terms = termsOf(code);
  const stream = bound(code, input, step.item);
  const { single } = stream;
  const amount = (term: Term): string => code.attempt(`streams.amount(${terms.emit(term)})`, term.span);
  const data = (value: string[] | boolean[]): string => code.slot("value", value, step.span);
  const keys = (): string => data(step.output.columns!.map(({ key }) => key));
  /** Lists of all the items and of one value for each, before any is used. */
  const gather = (value: () => string): [string, string] => {
    const [items, values] = [code.hold("[]"), code.hold("[]")];
    stream.each((item) => {
      code.line(`${values}.append(${value()})`);
      code.line(`${items}.append(${item})`);
    }, []);
    code.stopIfHalted();
    return [items, values];
  };
  const mapped = (
    wrap: (item: string, body: (item: string) => void, until: string[]) => void,
    isSingle = single,
  ): Stream => ({
    single: isSingle,
    each: (body, until) => stream.each((item) => wrap(item, body, until), until),
  });

  switch (step.kind) {
    case "where":
      return mapped((item, body) => {
        for (const test of conjuncts(step.condition)) code.line(`if not ${terms.holds(test)}: continue`);
        body(item);
      });
    case "select":
      return mapped((_, body) => {
        const entries = step.values.map(
          (value, at) => `${code.slot("value", step.output.columns![at]!.key, step.span)}: ${terms.emit(value)}`,
        );
        body(code.hold(`{${entries.join(", ")}}`));
      });
    case "first": {
      const left = step.count ? amount(step.count) : code.hold("1");
      const each: Stream["each"] = (body, until) =>
        stream.each(
          (item) => {
            code.line(`${left} -= 1`);
            body(item);
          },
          [...until, `${left} == 0`],
        );
      return { each, single: String(!step.count) };
    }
    case "skip": {
      const left = amount(step.count);
      return mapped((item, body) => {
        code.line(`${left} -= 1`);
        code.line(`if ${left} >= 0: continue`);
        body(item);
      }, "false");
    }
    case "get": {
      // An earlier `get` settles whether it stays single only as its loop runs.
      const staysSingle = single === "false" ? single : code.hold("true");
      return mapped(
        (_, body, until) => {
          const value = terms.emit(step.value);
          if (single !== "false") code.line(`if typeof(${value}) >= TYPE_ARRAY: ${staysSingle} = false`);
          withRowsMade(code, over(code, `streams.spread(${value})`, "false"), value).each((element) => {
            code.line(`if ${element} == null or ${missing(element)}: continue`);
            body(element);
          }, until);
        },
        single === "false" ? single : `(${single} and ${staysSingle})`,
      );
    }
    case "distinct": {
      const seen = code.hold("{}");
      return mapped((item, body) => {
        const identity = code.hold(`streams.identity(${terms.emit(step.value)})`);
        code.line(`if ${identity} in ${seen}: continue`);
        code.line(`${seen}[${identity}] = true`);
        body(item);
      });
    }
    case "recurse": {
      const walk = code.hold(`rt.walk(${collect(code, input)})`);
      const maxDepth = step.maxDepth ? amount(step.maxDepth) : "INF";
      const includeSelf = step.includeSelf
        ? code.attempt(`ops.holds(${terms.emit(step.includeSelf)})`, step.span)
        : "true";
      const each: Stream["each"] = (body, until) =>
        code.block(`while ${walk}.advance()`, () => {
          guard(code, until);
          const item = code.hold(`${walk}.item`);
          code.names.set(step.item, { value: item, position: "0", count: "1" });
          code.block(`if ${walk}.depth < ${maxDepth}`, () =>
            code.line(`${walk}.descend(${terms.emit(step.children)})`),
          );
          code.line(`if ${walk}.depth == 0 and not ${includeSelf}: continue`);
          body(item);
        });
      return { each, single: "false" };
    }
    case "sort": {
      const [items, values] = gather(() => `[${terms.all(step.keys)}]`);
      return over(code, code.hold(`streams.sort(${items}, ${values}, ${data(step.descending)})`), single);
    }
    case "group": {
      const [items, values] = gather(() => `[${terms.all(step.values)}]`);
      return over(code, code.hold(`streams.group(${items}, ${values}, ${keys()}.slice(0, -2))`), "false");
    }
    case "count":
      return over(code, code.hold(`[${sample(code, input, "0")[1]}]`), "true");
    case "describe":
      return over(code, code.hold(`rt.describe(${collect(code, input)})`), "false");
    case "aggregate": {
      const [, values] = gather(() => terms.emit(step.value));
      return over(code, code.attempt(`[streams.aggregate("${step.aggregate}", ${values})]`, step.span), "true");
    }
    case "set": {
      const { assignments } = step;
      const indices = (path: (string | Term)[]): string => terms.all(path.filter((part) => typeof part !== "string"));
      const [items, values] = gather(
        () => `[${assignments.map(({ path, value }) => `[${indices(path)}], ${terms.emit(value)}`).join(", ")}]`,
      );
      checkNames(code);
      const setters = assignments.map(({ path, span }) =>
        code.slot(
          "setter",
          path.map((part) => (typeof part === "string" ? part : null)),
          span,
        ),
      );
      const places = assignments.map(({ span }) => code.place(span));
      const receipt = code.attempt(
        `rt.write(${items}, [${setters.join(", ")}], ${values}, [${places.join(", ")}])`,
        step.span,
      );
      code.stopIfHalted();
      return { ...over(code, items, single), writes: `${receipt}, ${items}.size() * ${assignments.length}` };
    }
    case "call": {
      const items = collect(code, input);
      checkNames(code);
      code.line(`if not ${code.attempt(`rt.edit.aim(${items})`, step.span)}: return`);
      const yielded = code.hold("[]");
      bound(code, over(code, items, single), step.item, true).each((item) => {
        const call = `${code.site("write-call", step.site)}.require(${terms.emit(step.target)}, [${terms.all(step.args)}], ${item})`;
        const result = code.attempt(`await ${call}`, step.span);
        code.line(
          step.yieldsMany ? `${yielded}.append_array(streams.items(${result}))` : `${yielded}.append(${result})`,
        );
        code.stopIfHalted();
      }, []);
      return over(code, yielded, step.yieldsMany ? "false" : single);
    }
  }
}

/** A misspelt name is an error before anything is changed on the strength of it. */
export function checkNames(code: Code): void {
  code.line(`if not rt.check_names([${code.unchecked.join(", ")}]): return`);
  code.unchecked = [];
}
