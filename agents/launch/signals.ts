const WINDOWS = Deno.build.os === "windows";
/** A terminal sends these to the child as well, and a second Ctrl-C would mean "quit". */
const KEYBOARD_SIGNALS: Deno.Signal[] = ["SIGINT", WINDOWS ? "SIGBREAK" : "SIGQUIT"];
const OTHER_SIGNALS: Deno.Signal[] = WINDOWS ? [] : ["SIGTERM", "SIGHUP"];

/** Passes this process's signals on to a child, until the result is disposed of. */
export function passSignals(child: Deno.ChildProcess, onSignal?: () => void): Disposable {
  const terminal = [Deno.stdin, Deno.stdout, Deno.stderr].some((stream) => stream.isTerminal());
  const listeners = new DisposableStack();
  for (const signal of [...KEYBOARD_SIGNALS, ...OTHER_SIGNALS]) {
    const forward = (): void => {
      onSignal?.();
      if (terminal && KEYBOARD_SIGNALS.includes(signal)) return;
      try {
        child.kill(signal);
      } catch {
        // It has just ended.
      }
    };
    Deno.addSignalListener(signal, forward);
    listeners.defer(() => Deno.removeSignalListener(signal, forward));
  }
  return listeners;
}
