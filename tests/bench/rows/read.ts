import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { connect } from "../agent.ts";
import { ours, rival, RIVAL } from "../editors.ts";
import { compare, tokens } from "../measure.ts";
import { SMALL_SCENE } from "../projects.ts";
import { type Bench, defineRow } from "../row.ts";
import { ourRead, race, READ_QUERY, rivalRead, type SmallCall } from "../small-calls.ts";

/** A call's way through as many processes as ours, none of which does any work. */
async function bareCall(bench: Bench): Promise<SmallCall> {
  const hop = async (...next: string[]): Promise<string> => {
    const child = spawn(process.execPath, ["tests/bench/hop.js", ...next], { stdio: ["ignore", "pipe", "inherit"] });
    bench.defer(() => child.kill());
    return String((await once(child.stdout, "data"))[0]).trim();
  };
  const agent = await connect(bench, bench.scratch, [resolve("tests/bench/bare-server.js"), await hop(await hop())]);
  return {
    work: () => agent.call("echo", { query: READ_QUERY }),
    check: ({ text }) => assert.equal(JSON.parse(text).query, READ_QUERY),
  };
}

export default defineRow(async (bench) => {
  const agent = await ours(bench, SMALL_SCENE);
  const [our, their] = [ourRead(agent), rivalRead(await rival(bench, SMALL_SCENE))];
  const [bare, read] = await compare(await bareCall(bench), our, { runs: 40, warmUp: 50, gapMs: 200 });
  const [ourReply, theirReply] = [tokens((await our.work()).text), tokens((await their.work()).text)];
  return [
    ...(await race("Read one property", "2 ms", our, their)),
    {
      work: "An echo through the MCP SDK and two bare sockets, random gaps",
      unit: "ms",
      ours: bare.ms,
      against: ["our read", read.ms],
    },
    {
      work: "Read one property, the reply",
      unit: "tokens",
      ours: ourReply,
      against: [RIVAL, theirReply],
      target: "19 tokens",
    },
  ];
});
