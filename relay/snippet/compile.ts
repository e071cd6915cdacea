/**
 * Turns plain GDScript statements into the body of a script that addon/services/snippet.gd runs.
 *
 * GDScript cannot be interrupted, and an error ends only the function that it is in. So a guard goes before each
 * statement, which returns once the run has halted, and each loop and function also looks at the clock.
 */
import { layOut, type Line } from "./layout.ts";
import { isWord, syntaxFault, tokenize, type Token } from "./tokens.ts";

export interface Snippet {
  source: string;
  /** For each line of `source`, the snippet's line that it came from. */
  lines: number[];
  /** Whether there are only definitions, so that nothing runs. */
  idle: boolean;
}

type Statement = Line[];

const DEFINITION = /^(func \S+ \(|(static|class|const|enum|signal) |@)/;
const NOT_A_VALUE = /^(var|if|elif|else|for|while|match|return|pass|break|continue|assert|breakpoint)$/;
const ASSIGNMENT = /^(\*\*|<<|>>|[-+*/%&|^])?=$/;
/** Names that can stand before a dot but are no value. */
const NOT_AN_OBJECT = /^(super|String|Color|Vector[234]i?|Basis|Quaternion|Projection|Transform[23]D|Plane|Callable)$/;

export function compileSnippet(code: string): Snippet {
  const statements = group(layOut(tokenize(code).filter(({ text }) => text !== "@tool")));
  const definitions = statements.filter((statement) => DEFINITION.test(words(statement, 3)));
  const body = statements.filter((statement) => !DEFINITION.test(words(statement, 3)));
  const fileOnly = body.map(head).find(({ text }) => text === "extends" || text === "class_name");
  if (fileOnly) {
    const hint = "Write the statements themselves. A func may stand beside them, and runs when they call it.";
    throw syntaxFault(fileOnly.line, `A snippet has no "${fileOnly.text}".`, hint);
  }

  const last = body.pop();
  const shared = new Set(definitions.flatMap(freeNames));
  const members: Line[] = [];
  const main = [...body, ...(last ? returning(last) : [])].flatMap((statement) => share(statement, shared, members));
  const output = [
    ...[...members, ...definitions.flat()].flatMap((line) => emit(line, 0)),
    { text: "func __main():", line: 1 },
    ...main.flatMap((line) => emit(line, 1)),
    { text: "\treturn null", line: last ? head(last).line : 1 },
  ];
  return {
    source: output.map(({ text }) => text).join("\n"),
    lines: output.flatMap(({ text, line }) => text.split("\n").map((_, offset) => line + offset)),
    idle: !last && definitions.length > 0,
  };
}

function group(lines: Line[]): Statement[] {
  const statements: Statement[] = [];
  for (const line of lines) {
    if (line.starts && line.level === 0) statements.push([]);
    statements.at(-1)!.push(line);
  }
  return statements;
}

function head(statement: Statement): Token {
  return statement[0]!.tokens[0]!;
}

function words(statement: Statement, count: number): string {
  return statement[0]!.tokens
    .slice(0, count)
    .map(({ text }) => text)
    .join(" ");
}

/** Text of ours, placed at a token of the snippet's. */
function added(text: string, { line }: Token): Token {
  return { text, line, depth: 0, spaced: false };
}

function prefixed(text: string, [first, ...rest]: Statement): Statement {
  return [{ ...first!, tokens: [added(text, first!.tokens[0]!), ...first!.tokens] }, ...rest];
}

/** The names that a definition uses without declaring them. */
function freeNames(definition: Statement): string[] {
  const tokens = definition.flatMap((line) => line.tokens);
  const signature = new Set(definition[0]!.tokens.filter(({ depth }) => depth === 1));
  const declares = (token: Token, before = ""): boolean =>
    before === "var" || before === "for" || (signature.has(token) && (before === "(" || before === ","));
  const declared = new Set(tokens.filter((token, at) => declares(token, tokens[at - 1]?.text)).map(({ text }) => text));
  return tokens
    .filter((token, at) => isWord(token) && tokens[at - 1]?.text !== "." && !declared.has(token.text))
    .map(({ text }) => text);
}

/** A top-level variable that a function uses becomes a member, and its declaration an assignment. */
function share(statement: Statement, shared: Set<string>, members: Line[]): Line[] {
  const [first, ...rest] = statement;
  const { tokens } = first!;
  if (tokens[0]!.text !== "var" || !shared.has(tokens[1]?.text ?? "")) return statement;
  const equals = tokens.findIndex(({ text }) => text === "=" || text === ":=");
  members.push({ level: 0, starts: true, tokens: equals < 0 ? tokens : tokens.slice(0, equals) });
  if (equals < 0) return [];
  return [{ ...first!, tokens: [tokens[1]!, added(" =", tokens[1]!), ...tokens.slice(equals + 1)] }, ...rest];
}

/**
 * Makes the last statement return its value, if it is an expression. Taking the value of a call that has none is an
 * error, except for a function that is awaited, and for a method that is called through a Callable.
 */
function returning(statement: Statement): Statement[] {
  const tokens = statement.flatMap((line) => line.tokens);
  const outer = tokens.filter(({ depth }) => depth === 0);
  if (NOT_A_VALUE.test(outer[0]!.text) || outer.some(({ text }) => ASSIGNMENT.test(text))) return [statement];
  const shape = outer.map((token) => (isWord(token) ? "w" : /^[$"']/.test(token.text) ? "w" : token.text)).join("");
  if (shape === "w()" && outer[0]!.text !== "await") return [prefixed("return await ", statement)];

  const isMethodCall =
    /^(w|\(\)|\[\]|\{\})(\.w|\(\)|\[\])*\.w\(\)$/.test(shape) && !/^(await|not)$/.test(outer[0]!.text);
  if (!isMethodCall || (outer.length === 5 && NOT_AN_OBJECT.test(outer[0]!.text)))
    return [prefixed("return ", statement)];
  const [dot, name] = outer.slice(-4) as [Token, Token];
  // A literal takes its element type from the parameter, which a Callable would hide.
  const hasLiteral = tokens
    .slice(tokens.indexOf(name))
    .some(({ text, depth }, at, all) => depth === 1 && "[{".includes(text) && "(,".includes(all[at - 1]!.text));
  if (hasLiteral) return [prefixed(outer.length === 5 ? "return await " : "return ", statement)];
  // Where there is no such method, calling it directly gives the engine's usual error.
  const pair = `(__receiver, &"${name.text}")`;
  const call = `; return (Callable.create${pair} if __Run.__has${pair} else __receiver.${name.text}()).call`;
  const rewrite = (token: Token): Token[] => (token === dot ? [] : token === name ? [added(call, name)] : [token]);
  const rewritten = statement.map((line) => ({ ...line, tokens: line.tokens.flatMap(rewrite) }));
  return [prefixed("var __receiver: Variant = ", rewritten)];
}

function emit({ level, tokens, within, firstOf }: Line, outerLevel: number): { text: string; line: number }[] {
  const { line } = tokens[0]!;
  const indent = "\t".repeat(outerLevel + level);
  const code = tokens.map((token, at) => (at > 0 && token.spaced ? " " : "") + spelling(token)).join("");
  // An unassigned variable is the one way to name the default of any type.
  const leave = within?.returns ? `var __nothing: ${within.returns}; return __nothing` : "return";
  const guard = within && outerLevel + level > 0 ? [`if ${haltTest(firstOf, line)}:`, `\t${leave}`] : [];
  return [...guard, code].map((text) => ({ text: indent + text, line }));
}

function haltTest(firstOf: string | undefined, line: number): string {
  if (firstOf === "func") return `__Run.enter(${line})`;
  const loops = firstOf === "while" || firstOf === "for";
  return loops ? `Time.get_ticks_msec() > __Run.deadline and __Run.halt("time", ${line})` : "__Run.halted";
}

/** A snippet is no node, so `$Path` becomes a call of its own `get_node`. */
function spelling({ text }: Token): string {
  if (!/^\$./.test(text)) return text;
  return `get_node(${/^\$["']/.test(text) ? text.slice(1) : `"${text.slice(1)}"`})`;
}
