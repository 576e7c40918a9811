// Preloaded into a process, it makes each real second last an hour for timers and clocks.
import timers from "node:timers";
import promises from "node:timers/promises";
import { syncBuiltinESMExports } from "node:module";

const SPEED = 3600;

for (const owner of [globalThis, timers]) {
  for (const name of ["setTimeout", "setInterval"]) {
    const real = owner[name];
    owner[name] = (callback, ms = 0, ...rest) => real(callback, ms / SPEED, ...rest);
  }
}
for (const [owner, name] of [[promises, "setTimeout"], [AbortSignal, "timeout"]]) {
  const real = owner[name].bind(owner);
  owner[name] = (ms = 0, ...rest) => real(Math.ceil(ms / SPEED), ...rest);
}
syncBuiltinESMExports();
for (const clock of [Date, performance]) {
  const real = clock.now.bind(clock), start = real();
  clock.now = () => start + (real() - start) * SPEED;
}
