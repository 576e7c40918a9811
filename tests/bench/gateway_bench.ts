import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { setTimeout as sleep } from "node:timers/promises";
import { many } from "../engine/compressors/views.ts";
import { serviceLog, shell } from "../support/samples.ts";
import { type Benchmark, MAX_GROWTH, percentile } from "./measure.ts";
import { type Relay, startRelay } from "./relay.ts";
import { Session } from "./sessions.ts";

const MB = 1e6;
/** A gateway that sent more than this share of a body on would be fast by doing nothing. */
const MAX_SHARE = 0.95;

/** A measurement through the gateway, then through the pass-through. */
async function both<T>(measure: (relay: Relay) => Promise<T>): Promise<T[]> {
  const figures = [];
  for (const kind of ["caveman", "bare"] as const) {
    await using relay = await startRelay(kind);
    figures.push(await measure(relay));
  }
  return figures;
}

function beside(measure: string, [ours, bare]: number[], goal: string, met?: boolean) {
  const figures = { caveman: ours.toFixed(1), "pass-through": bare.toFixed(1) };
  return { cells: { measure, ...figures, ratio: (ours / bare).toFixed(2), goal }, met };
}

/** From sending a request to its arrival at the provider, over 30 sessions of 100 turns. */
async function* delay() {
  await using ours = await startRelay("caveman"), bare = await startRelay("bare");
  const delays: number[][] = [[], []];
  let share = 1;
  for (let seed = 0; seed < 30; seed++) {
    const session = new Session(seed), requests = many(100, () => session.turn());
    // In turns, so that both meet the same load.
    for (const [i, relay] of [ours, bare].entries()) {
      for (const request of requests) {
        const sent = await relay.send(request, { asText: true });
        delays[i].push(sent.delay);
        if (relay === ours) share = sent.share;
      }
    }
    assert.ok(share < MAX_SHARE);
  }
  for (const [rank, most] of [[50, 3], [99, 4]]) {
    const ms = delays.map((each) => percentile(each, rank));
    yield beside(`delay, p${rank}, ms`, ms, `≤ ${most}×`, ms[0] <= ms[1] * most);
  }
}

/** Grows `count` conversations to `bytes`, then times `turns` more of each, all at once. */
async function busy(relay: Relay, count: number, bytes: number, turns: number) {
  const sessions = many(count, (seed: number) => new Session(seed));
  const play = (scripts: Buffer<ArrayBuffer>[][][]) =>
    Promise.all(scripts.map(async (requests) => {
      for (const request of requests) await relay.send(request);
    }));
  await play(sessions.map((session) => session.growTo(bytes)));
  const scripts = sessions.map((session) => many(turns, () => session.turn()));
  const start = performance.now(), cpu = relay.cpuMs();
  await play(scripts);
  const perSecond = count * turns / (performance.now() - start) * 1000;
  return { perSecond, cpuMs: (relay.cpuMs() - cpu) / (count * turns) };
}

/** 32 connections, each with its own conversation, which grows from 720 to 880 KB. */
async function* throughput() {
  const rates = (await both((relay) => busy(relay, 32, 0.72 * MB, 50))).map((it) => it.perSecond);
  yield beside("requests a second", rates, "≥ 0.33×", rates[0] >= rates[1] / 3);
}

/** A request's CPU time in a conversation of 8 MB, against one of 800 KB. */
async function* growth() {
  const [usual, tenfold] = [
    await both((relay) => busy(relay, 1, 0.72 * MB, 100)),
    await both((relay) => busy(relay, 1, 8.5 * MB, 100)),
  ];
  const times = tenfold.map(({ cpuMs }, i) => cpuMs / usual[i].cpuMs);
  yield beside("CPU at ten times the size, ×", times, `≤ ${MAX_GROWTH}`, times[0] <= MAX_GROWTH);
}

/**
 * An hour of 15 agents that each take a turn every 10 seconds, played without the pauses. Each has
 * a new conversation every 20 minutes, which grows from 1.8 to 2.2 MB.
 */
async function hour(relay: Relay, send: (request: Buffer<ArrayBuffer>[]) => Promise<unknown>) {
  const thirds: number[] = [];
  for (let third = 0; third < 3; third++) {
    const samples: number[] = [];
    await Promise.all(many(15, async (agent: number) => {
      const session = new Session(third * 15 + agent);
      for (const request of session.growTo(1.8 * MB)) await send(request);
      for (let turn = 0; turn < 120; turn++) {
        await send(session.turn());
        samples.push(relay.megabytes());
      }
    }));
    thirds.push(percentile(samples, 50));
  }
  return { used: thirds[2], rise: thirds[2] / thirds[1] };
}

function* memoryRows(how: string, figures: { used: number; rise: number }[], most?: number) {
  const used = figures.map((each) => each.used), rise = figures.map((each) => each.rise * 100);
  yield beside(
    `memory after an hour, ${how}, MB`,
    used,
    most ? `≤ ${most}` : "",
    most ? used[0] <= most : undefined,
  );
  yield beside("its last third, % of the second", rise, "≤ 110", rise[0] <= 110);
}

async function* idle() {
  const used = await both((relay) => sleep(1000).then(relay.megabytes));
  yield beside("memory when idle, MB", used, "≤ 100", used[0] <= 100);
}

/** At their real pace, the agents' uploads hardly ever overlap. */
async function* memory() {
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = (relay: Relay) => hour(relay, (each) => last = last.then(() => relay.send(each)));
  yield* memoryRows("in turn", await both(inTurn), 400);
}

/** The same hour with 15 uploads always under way, which takes a bare relay to 400 MB too. */
async function* crowd() {
  yield* memoryRows("all at once", await both((relay) => hour(relay, relay.send)));
}

/** Another stream's longest silence while a 30 MB log goes through, and on the turn after. */
async function* stall() {
  const runs = many(5, (seed: number) => seed + 1), shares: number[] = [];
  const stalls = await both(async (relay) => {
    const longest = [];
    for (const seed of runs) {
      const session = new Session(seed);
      // The first run's result opens its conversation, which a gateway knows it by.
      const before = seed === 1 ? new Session(0).growTo(MB / 10) : session.growTo(MB / 10);
      for (const request of before) await relay.send(request);
      const huge = session.turn(1, () => shell("./serve", serviceLog(seed, 460_000)));
      const bodies = [huge, session.turn()].map((pieces) => Buffer.concat(pieces));
      const sent = await relay.sendBeside(bodies);
      longest.push(sent.stall);
      shares.push(...sent.shares);
    }
    return Math.max(...longest);
  });
  assert.ok(shares.slice(0, shares.length / 2).every((share) => share < 0.1));
  yield beside("stall beside a 30 MB result, ms", stalls, "≤ 50", stalls[0] <= 50);
}

/** The gateway beside a bare pass-through. */
export const gateway: Benchmark = async function* (only) {
  for (const measure of [stall, delay, throughput, growth, idle, memory, crowd]) {
    if (!only.length || only.includes(measure.name)) yield* measure();
  }
};
