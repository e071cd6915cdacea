/** Values that a query spells out. They reach Godot as data, never as source text. */
import type { Value } from "./values.ts";

/** On the wire a whole number is an int, so a whole float is tagged. */
export function floatValue(number: number): Value {
  if (Number.isFinite(number)) return Number.isInteger(number) ? { $t: "float", v: String(number) } : number;
  return { $t: "float", v: Number.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf" };
}

function intValue(whole: bigint): Value {
  if (Number.isSafeInteger(Number(whole))) return Number(whole);
  return BigInt.asIntN(64, whole) === whole ? { $t: "int", v: String(whole) } : floatValue(Number(whole));
}

export function numberValue(text: string): Value {
  const plain = text.replaceAll("_", "");
  return /^-?(\d+|0x[\da-f]+|0b[01]+)$/i.test(plain)
    ? intValue(plain.startsWith("-") ? -BigInt(plain.slice(1)) : BigInt(plain))
    : floatValue(Number.parseFloat(plain));
}

/** A list of plain numbers, or of such lists. They are read from their text, so that 1.0 stays a float. */
export function listValue(text: string): Value {
  const quoted = text.replaceAll(/[-\d.]+/g, '"$&"');
  return JSON.parse(quoted, (_, value: Value) => (typeof value === "string" ? numberValue(value) : value)) as Value;
}

const escapes: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f", "\\": "\\", '"': '"', "'": "'" };

/** An escape that means nothing stays as written, so that "\d+" is the pattern that it looks like. */
export function unescape(body: string): string {
  return body.replaceAll(/\\(?:u([\da-f]{4})|(.))/gis, (written, code?: string, letter?: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : (escapes[letter ?? ""] ?? written),
  );
}

/** JSON data as a value. */
export function dataValue(data: unknown): Value {
  if (Array.isArray(data)) return data.map(dataValue);
  if (typeof data === "number") return Number.isSafeInteger(data) ? data : floatValue(data);
  if (typeof data !== "object" || data === null) return (data ?? null) as Value;
  return { $t: "Dictionary", v: Object.entries(data).map(([key, entry]) => [key, dataValue(entry)]) };
}

export function literalType(value: Value): string {
  if (typeof value === "number") return Number.isInteger(value) ? "int" : "float";
  if (typeof value === "string") return "String";
  if (typeof value === "boolean") return "bool";
  return value === null ? "Variant" : Array.isArray(value) ? "Array" : value.$t;
}
