// Deno reads every module that an import names outright, even a lazy one, before it runs any. A
// condition hides the other commands from the hooks that a user waits for.
const isQuick = Deno.args[0] === "hook" &&
  ["session-start", "prompt", "statusline"].includes(Deno.args[1]);
const { main } = await import(isQuick ? "./cli/hook.ts" : "./cli/main.ts");

Deno.exit(await main(Deno.args));
