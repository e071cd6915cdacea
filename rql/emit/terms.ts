import type { Site, Term } from "../plan.ts";
import type { Code } from "./code.ts";

export type EmitPipeline = (code: Code, pipeline: Term & { kind: "pipeline" }) => string;

export const missing = (value: string): string => `is_same(${value}, MISSING)`;

/** Only a loop's item is sure not to be null. */
const isNodeItem = (term: Term): boolean => term.kind === "item" && term.type.name === "Node";

/** Writes the lines that compute terms. Pipelines hold terms and terms hold pipelines, so that part is passed in. */
export class Terms {
  readonly #code: Code;
  readonly #pipeline: EmitPipeline;
  /** For a value that was read as a member: the member's slot and the item. */
  readonly #origins = new Map<string, [string, string]>();
  /** The two values that the newest comparison compared. */
  sides: string[] = [];

  constructor(code: Code, pipeline: EmitPipeline) {
    this.#code = code;
    this.#pipeline = pipeline;
  }

  all(terms: Term[]): string {
    return terms.map((term) => this.emit(term)).join(", ");
  }

  /** GDScript that is true only where the condition is. */
  holds(term: Term): string {
    const value = this.emit(term);
    return term.type.name === "bool" ? value : `is_same(${value}, true)`;
  }

  /** Returns the variable that has the term's value. */
  emit(term: Term): string {
    const code = this.#code;
    const { span } = term;
    switch (term.kind) {
      case "literal":
        return code.slot("value", term.value, span);
      case "variable":
        return code.names.get(term.variable)!.value;
      case "item":
        code.vary(term.item);
        return code.names.get(term.item)!.value;
      case "position":
      case "count":
        code.vary(term.item);
        return code.names.get(term.item)![term.kind]!;
      case "list":
        return code.hold(`[${this.all(term.elements)}]`);
      case "dictionary": {
        const entries = code.hold("{}");
        for (const [key, value] of term.entries) code.line(`${entries}[${this.emit(key)}] = ${this.emit(value)}`);
        return entries;
      }
      case "member":
        return this.#member(term.target, term.site, term.streamed);
      case "lookup":
        return this.#lookup(term);
      case "method": {
        code.vary();
        const method = code.site(term.mayWrite ? "write-call" : "read-call", term.site);
        return code.attempt(`await ${method}.invoke(${this.emit(term.target)}, [${this.all(term.args)}])`, span);
      }
      case "declared": {
        const isSource = term.declaration.kind === "source" || term.declaration.kind === "godot";
        return isSource ? code.once("null", () => this.#declared(term)) : this.#declared(term);
      }
      case "runtime": {
        if (term.name === "rt.realize") code.vary();
        const value = code.attempt(`${term.name}(${this.all(term.args)})`, span);
        if (term.type.name === "int" || term.type.name === "float") code.line(`if ${missing(value)}: return`);
        return value;
      }
      case "native": {
        const [left, right] = this.#operands(term);
        if (term.operator === "[]") return code.hold(`${left}[${right}]`);
        if (term.operator === "/") return code.hold(`float(${left}) / ${right}`);
        return code.hold(`${left} ${term.operator} ${term.type.name === "String" ? `str(${right})` : right}`);
      }
      case "equal":
        return code.attempt(`ops.equal(${this.#comparable(term).join(", ")})`, span);
      case "order": {
        const [left, right] = this.#comparable(term);
        // Most items of a large scene lack any one member, and for those no call is needed.
        const order = code.attempt(`MISSING if ${missing(left)} else ops.compare(${left}, ${right})`, span);
        return code.hold(`${order} ${term.operator} 0 if ${order} is int else MISSING`);
      }
      case "logic": {
        const settled = term.operator === "or";
        const result = code.hold(this.emit(term.left));
        code.block(`if not is_same(${result}, ${settled})`, () => {
          const right = this.emit(term.right);
          code.line(`if not is_same(${right}, ${!settled}): ${result} = ${right}`);
        });
        this.sides = [];
        return result;
      }
      case "not":
        return code.hold(`${term.type.name === "bool" ? "not " : "ops.negate"}(${this.emit(term.operand)})`);
      case "has":
        return code.hold(`not ${missing(this.emit(term.operand))}`);
      case "isNull":
        return code.hold(`ops.is_absent(${this.emit(term.operand)})`);
      case "is": {
        const [type, operand] = [code.site("type", term.site), this.emit(term.operand)];
        const test = `${type}.test(${operand})`;
        return code.hold(isNodeItem(term.operand) ? `true if ${operand}.is_class(${type}.type) else ${test}` : test);
      }
      case "typeName":
        return `${code.site("type", term.site)}.type`;
      case "conditional": {
        const result = code.hold("null");
        code.block(`if ${this.holds(term.condition)}`, () => code.line(`${result} = ${this.emit(term.whenTrue)}`));
        code.block("else", () => code.line(`${result} = ${this.emit(term.whenFalse)}`));
        return result;
      }
      case "coalesce": {
        const result = code.hold("null");
        for (const option of term.options)
          code.block(`if ops.is_absent(${result})`, () => code.line(`${result} = ${this.emit(option)}`));
        return result;
      }
      case "pipeline": {
        const value = this.#pipeline(code, term);
        this.sides = [];
        return value;
      }
    }
  }

  #declared(term: Term & { kind: "declared" }): string {
    const code = this.#code;
    const { declaration, direct, span } = term;
    const id = code.catalog.declarations.indexOf(declaration);
    const args = this.all(term.args);
    const call = direct ? `${code.slot("declared", id, span)}.call(${args})` : `rt.invoke(${id}, [${args}])`;
    if (declaration.kind === "member") return code.hold(call);
    // A function may draw a random number.
    if (declaration.kind === "function") code.vary();
    const value = code.attempt(call, span);
    // A failed call returns null, which the code after it takes for the declared type.
    if (!direct || declaration.kind !== "function") code.stopIfHalted();
    return value;
  }

  /** A node's property is one engine call once its spelling is known; anything else takes the long way. */
  #member(target: Term, site: Site, streamed = false): string {
    const code = this.#code;
    const [member, item] = [code.site("member", site), this.emit(target)];
    const declared = code.catalog.named(site.name, "member");
    const isPlain = isNodeItem(target) && declared.every(({ family }) => family !== "Node" && family !== "Object");
    const isLazy = streamed && declared.some(({ tags }) => "rows" in tags);
    const read = `${member}.${isLazy ? "read_keys" : "read"}(${item})`;
    const value = code.hold(isPlain && !isLazy ? `${item}.get(${member}.property)` : read);
    if (isLazy) code.rowMakers.set(value, code.hold(`${member}.row_maker`));
    else if (isPlain) code.line(`if ${value} == null: ${value} = ${read}`);
    this.#origins.set(value, [member, item]);
    return value;
  }

  #lookup({ site, items, source, constant, streamed }: Term & { kind: "lookup" }): string {
    const code = this.#code;
    const [innermost, ...outer] = items as [Term, ...Term[]];
    const member = code.site("member", source ? Object.assign(site, { optional: true }) : site);
    const value = this.#member(innermost, site, streamed);
    for (const item of outer)
      code.block(`if ${missing(value)}`, () => code.line(`${value} = ${member}.read(${this.emit(item)})`));
    if (source) {
      // A list has every member, as the list of its elements' members. An empty one must not hide the source.
      code.line(
        `if typeof(${this.emit(innermost)}) >= TYPE_ARRAY and typeof(${value}) == TYPE_ARRAY and not ${value}: ${value} = MISSING`,
      );
      const isSource = source.kind === "declared" && source.declaration.kind === "source";
      const yields = isSource ? ` and ${member}.yields_to_source(${this.emit(innermost)})` : "";
      code.block(`if ${missing(value)}${yields}`, () => code.line(`${value} = ${this.emit(source)}`));
    }
    if (constant) code.line(`if ${missing(value)}: ${value} = rt.constant(${member}.name, ${member})`);
    return value;
  }

  #operands({ left, right }: { left: Term; right: Term }): [string, string] {
    const operands: [string, string] = [this.emit(left), this.emit(right)];
    this.sides = operands;
    return operands;
  }

  /** Text that is compared with a number or a boolean is read as that member would read it: an enum's label, say. */
  #comparable(term: Term & { left: Term; right: Term }): [string, string] {
    const [left, right] = this.#operands(term);
    const origin = this.#origins.get(left);
    if (!origin || term.right.type.name !== "String") return [left, right];
    const converted = `${origin[0]}.comparable(${origin[1]}, ${right}) if typeof(${left}) in [TYPE_BOOL, TYPE_INT, TYPE_FLOAT] else ${right}`;
    return [left, this.#code.attempt(converted, term.span)];
  }
}
