/** What follows `caveman hook`. */
export const HOOK_EVENTS = ["session-start", "prompt", "post-tool", "statusline"] as const;

/** One of our events. */
export type HookEvent = typeof HOOK_EVENTS[number];

/** An agent whose hook format is spoken. Plugins of other agents speak Claude Code's. */
export type HookAgent = "claude" | "codex" | "gemini";

/** An agent's own event, and ours that it calls. */
export interface Binding {
  event: string;
  hook: HookEvent;
  /** The tools for which the agent should call it. */
  matcher?: string;
}

/** Each agent's events. Only Claude Code lets a hook replace a command's output. */
export const AGENT_EVENTS: Readonly<Record<HookAgent, readonly Binding[]>> = {
  claude: [
    { event: "SessionStart", hook: "session-start" },
    { event: "UserPromptSubmit", hook: "prompt" },
    { event: "PostToolUse", hook: "post-tool", matcher: "Bash" },
  ],
  codex: [
    { event: "SessionStart", hook: "session-start" },
    { event: "UserPromptSubmit", hook: "prompt" },
  ],
  gemini: [
    { event: "SessionStart", hook: "session-start" },
    { event: "BeforeAgent", hook: "prompt" },
  ],
};
