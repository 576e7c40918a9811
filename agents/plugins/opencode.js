import { retrieve, routeFetch, tool } from "./shared.js";

routeFetch(globalThis);

/** OpenCode calls this once for each project, and takes the hooks that it returns. */
export default function caveman() {
  if (!tool) return {};
  const { name, description, parameters } = tool;
  return {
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
    // The last rule that matches wins. A rule of the user's about Caveman's tools stays in force.
    config(config) {
      const rules = Object.keys(config.permission ?? {});
      if (rules.some((pattern) => pattern.startsWith("caveman"))) return;
      config.permission = { ...config.permission, [name]: "allow" };
    },
  };
}
