import { promptHooks, retrieve, routeFetch, skills, tool } from "./shared.js";

routeFetch(globalThis);

/** OpenCode calls this once for each project, and takes the hooks that it returns. */
export default function caveman({ directory }) {
  if (!tool) return {};
  const { name, description, parameters } = tool;
  const hooks = promptHooks();
  return {
    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.findLast(({ type, synthetic }) => type === "text" && !synthetic);
      // `opencode run` puts a prompt with spaces in quotes.
      const prompt = typed?.text.replace(/^"(.*)"(\n?)$/s, "$1");
      const text = prompt && await hooks.forPrompt(sessionID, directory, prompt);
      // Parts are sorted by id.
      if (text) parts.push({ ...typed, id: `${typed.id}c`, text, synthetic: true });
    },
    event({ event }) {
      if (event.type === "session.compacted") hooks.compacted(event.properties.sessionID);
    },
    tool: {
      [name]: {
        description,
        args: parameters.properties,
        execute: (input, { abort }) => retrieve(input, abort),
      },
    },
    // OpenCode would make every argument required.
    "tool.definition"({ toolID }, definition) {
      if (toolID === name) definition.jsonSchema = parameters;
    },
    config(config) {
      // In the launch's config this list would replace the user's.
      config.skills = { ...config.skills, paths: [...config.skills?.paths ?? [], skills] };
      // The last rule that matches wins. A rule of the user's about Caveman's tools stays in force.
      const rules = Object.keys(config.permission ?? {});
      if (rules.some((pattern) => pattern.startsWith("caveman"))) return;
      config.permission = { ...config.permission, [name]: "allow" };
    },
  };
}
