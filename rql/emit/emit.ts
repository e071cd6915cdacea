/** Writes a resolved request as one GDScript function. addon/rql/program/run.gd is what it runs against. */
import type { Catalog } from "../catalog.ts";
import type { Instruction, RecordColumn, Term } from "../plan.ts";
import type { Program, StatementKind } from "../program.ts";
import { Code } from "./code.ts";
import { checkNames, collect, over, sample, streamOf, termsOf, through, valueOf } from "./pipeline.ts";

/** A project may turn any warning into an error. */
const ignoredWarnings = `untyped_declaration inferred_declaration unsafe_method_access unsafe_property_access
  unsafe_call_argument return_value_discarded unused_variable unused_parameter redundant_await incompatible_ternary`;

const header = [
  "@tool",
  `@warning_ignore_start("${ignoredWarnings.split(/\s+/).join('", "')}")`,
  "func run(rt, slots):",
  "\tvar ops = rt.Ops",
  "\tvar streams = rt.Streams",
  "\tvar MISSING = rt.MISSING",
  "\tvar turns := 0",
];

export function emit(instructions: Instruction[], catalog: Catalog): Program {
  const code = new Code(catalog);
  const statements = instructions.map((instruction) => {
    code.line(`rt.at = ${code.place(instruction.span)}`);
    const kind = emitInstruction(code, instruction);
    if (kind === "check") code.line("rt.results.add(true, 1)");
    checkNames(code);
    return kind;
  });
  const loads = code.slots.map((_, at) => `\tvar s${at} = slots[${at}]`);
  return {
    source: [...header, ...loads, ...code.lines.filter(Boolean), ""].join("\n"),
    slots: code.slots,
    places: code.places,
    statements,
  };
}

function emitInstruction(code: Code, instruction: Instruction): StatementKind {
  const terms = termsOf(code);
  const frames = (term: Term): string => code.attempt(`streams.amount(${terms.emit(term)})`, term.span);
  const fail = (message: string): void => {
    const sides = terms.sides.join(", ");
    checkNames(code);
    code.attempt(`rt.fail(${message}, [${sides}])`, instruction.span);
    code.line("return");
  };
  switch (instruction.kind) {
    case "step":
      code.line(`await rt.edit.step(${frames(instruction.frames)})`);
      return "check";
    case "assert":
      code.block(`if not ${terms.holds(instruction.condition)}`, () =>
        fail(code.slot("value", "The assertion failed.", instruction.span)),
      );
      return "check";
    case "wait": {
      const within = frames(instruction.within);
      const left = code.hold(within);
      code.block("while true", () => {
        code.line(`if ${terms.holds(instruction.condition)}: break`);
        code.block(`if ${left} == 0`, () => fail(`"It was still not true after %d frames." % ${within}`));
        code.stopIfHalted();
        code.line(`${left} -= 1`);
        code.line("await rt.edit.step(1)");
      });
      return "check";
    }
    case "value": {
      const { value, variable } = instruction;
      const changes = value.kind === "pipeline" && value.steps.some(({ kind }) => kind === "set" || kind === "call");
      const endsInChange = value.kind === "pipeline" && ["set", "call"].includes(value.steps.at(-1)!.kind);
      const result = report(
        code,
        value,
        endsInChange || variable ? "rt.receipt_limit" : "rt.limit",
        variable !== undefined,
      );
      if (variable) code.names.set(variable, { value: result });
      return endsInChange ? "receipt" : variable && !changes ? "binding" : "answer";
    }
  }
}

/** Computes a statement's value and adds it to the results. Only a value that is `kept` is sure to be whole. */
function report(code: Code, term: Term, limit: string, kept: boolean): string {
  const last = term.kind === "pipeline" ? term.steps.at(-1) : undefined;
  if (term.kind !== "pipeline" || !last || term.ifPresent) {
    const value = termsOf(code).emit(term);
    code.stopIfHalted();
    code.line(`rt.results.add(${value}, ${limit})`);
    return value;
  }

  // Rows past the limit are counted, not made.
  if (last.kind === "select" && !kept && !last.item.usesCount && last.item.type.name !== "Variant") {
    const [items, total] = sample(code, streamOf(code, { ...term, steps: term.steps.slice(0, -1) }), limit);
    const rows = collect(code, through(code, over(code, code.hold(`${items}.slice(0, ${limit})`), "false"), last));
    addRecords(code, rows, last.output.columns!, limit, total);
    return rows;
  }

  const stream = streamOf(code, term);
  const [list, total] = sample(code, stream, kept ? "INF" : limit);
  const value = valueOf(code, over(code, list, stream.single));
  code.stopIfHalted();
  if (stream.writes) code.line(`rt.report_writes(${stream.writes})`);
  else if (last.output.columns) addRecords(code, list, last.output.columns, limit, total);
  else {
    const add = last.kind === "call" ? "add_receipt" : "add";
    code.line(`rt.results.${add}(${value}, ${limit}, ${total} - ${list}.size())`);
  }
  return value;
}

function addRecords(code: Code, records: string, columns: RecordColumn[], limit: string, total: string): void {
  const shown = columns.filter(({ hidden }) => !hidden);
  const keys = code.slot(
    "value",
    shown.map(({ key }) => key),
    { start: 0, end: 0 },
  );
  const headings = shown.map(({ site }, at) => (site ? `${code.site("member", site)}.spelling` : `${keys}[${at}]`));
  code.line(`rt.results.add_records(${records}, ${keys}, [${headings.join(", ")}], ${limit}, ${total})`);
}
