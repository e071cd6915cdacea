/** The text of a `*.play.rql` file: game-play statements under a head of `# key: value` comments. */
import { z } from "zod";
import { Fault } from "../../rql/fault.ts";
import { limits } from "../../rql/limits.ts";
import { plain } from "../text.ts";

export const PLAYTEST_ENDING = ".play.rql";
/** A line that starts a new request, so that a long file stays within the limits of one. */
const BREAK = "# ---";
const PART_LENGTH = limits.queryLength / 2;

const headSchema = z.object({
  format: z.literal("1").optional(),
  scene: z.string().optional(),
  seed: z.coerce.number().int().optional(),
  headless: z.stringbool().optional(),
  /** Seconds for each request. */
  timeout: z.coerce.number().positive().max(limits.seconds).optional(),
  /** Unless allowed, an error in the game fails the test. */
  errors: z.enum(["fail", "allow"]).optional(),
});

export type PlaytestHead = z.output<typeof headSchema>;

/** One request. */
export interface Part {
  script: string;
  /** The file's line on which it starts, from 1. */
  line: number;
}

export interface Playtest extends PlaytestHead {
  parts: Part[];
}

const isCode = (line: string): boolean => !/^\s*(#|$)/.test(line);

export function parsePlaytest(file: string): Playtest {
  const lines = plain(file).split("\n");
  const end = lines.findIndex(isCode);
  const settings = (end < 0 ? lines : lines.slice(0, end)).flatMap((line) => {
    const [, key, value] = /^\s*#\s*(\w+):(.*)$/.exec(line) ?? [];
    return key ? [[key, value!.trim()]] : [];
  });
  const head = headSchema.safeParse(Object.fromEntries(settings));
  if (!head.success) {
    const { path, message } = head.error.issues[0]!;
    throw new Fault({ code: "invalid-value", message: `The "# ${String(path[0])}:" line is not valid. ${message}.` });
  }
  if (end < 0) throw new Fault({ code: "invalid-value", message: "The playtest has no statements." });

  const starts = [0, ...lines.flatMap((line, at) => (line.trim() === BREAK ? [at + 1] : []))];
  const parts = starts.flatMap((start, index) => {
    const own = lines.slice(start, starts[index + 1]);
    return own.some(isCode) ? [{ script: own.join("\n"), line: start + 1 }] : [];
  });
  return { ...head.data, parts };
}

/** `lines` are whole statements, without their last semicolon. */
export function playtestText(title: string, head: PlaytestHead, lines: string[]): string {
  const settings = Object.entries({ format: "1", ...head }).filter(([, value]) => value !== undefined);
  const text = [`# ${title.replaceAll(/\s+/g, " ")}`, ...settings.map(([key, value]) => `# ${key}: ${value}`)];
  let length = 0;
  for (const line of lines) {
    if ((length += line.length + ";\n".length) > PART_LENGTH) {
      text.push(BREAK);
      length = line.length;
    }
    text.push(`${line};`);
  }
  return `${text.join("\n")}\n`;
}

/** RQL reads JSON as it is. */
export function inputCall(name: string, ...args: unknown[]): string {
  return `call ${name}(${args.map((value) => JSON.stringify(value)).join(", ")})`;
}
