/** A user's own profile, for an agent called `mine` that needs one variable. */
export function profileWith(changes = {}) {
  return {
    name: "mine",
    title: "Mine",
    executable: "mine",
    protocol: "openai-chat",
    injection: { method: "env", env: { MINE_BASE_URL: "{{cave_base_url}}/openai/v1" } },
    injection_completeness: "declarative",
    tested_agent_version: null,
    last_verified_at: null,
    ...changes,
  };
}
