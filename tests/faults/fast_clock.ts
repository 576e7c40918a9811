// Preloaded into a process, it makes each real second last an hour for timers and clocks.
import process from "node:process";

const SPEED = 3600;
// An import would fix these modules' named exports before they are replaced.
const [timers, promises] = ["node:timers", "node:timers/promises"].map(process.getBuiltinModule);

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
for (const clock of [Date, performance]) {
  const real = clock.now.bind(clock), start = real();
  clock.now = () => start + (real() - start) * SPEED;
}
