import { join, resolve } from "node:path";
import type { Env } from "../launch/environment.ts";
import { optionsOf, type Profile } from "../profile.ts";
import profile from "../profiles/aider.json" with { type: "json" };
import { isShowable, readBaseUrls, withBaseUrls } from "./base_urls.ts";
import type { Builder } from "./builder.ts";
import { flagValues } from "./reading.ts";
import { folderWith, readDotenv } from "./user_files.ts";
import { readYaml } from "./yaml_file.ts";

/** Routes Aider with flags, because its `.env` and YAML files overwrite the environment. */
export const build: Builder = ({ args, env: inherited, cwd, userHome }) => {
  const folders = [userHome, folderWith(".git", cwd) ?? cwd, cwd];
  const files = (name: string, extra: unknown) => [
    ...folders.map((folder) => join(folder, name)),
    ...extra ? [resolve(cwd, `${extra}`)] : [],
  ];
  const config: Record<string, unknown> = {};
  for (const path of files(".aider.conf.yml", flagValues(args, "-c", "--config").at(-1)?.value)) {
    const values = readYaml(path);
    if (!values) return { unrouted: `${path} cannot be read as YAML` };
    Object.assign(config, values);
  }
  const option = (name: string, env: Env) =>
    flagValues(args, `--${name}`).at(-1)?.value ??
      env[`AIDER_${name.toUpperCase().replaceAll("-", "_")}`] ?? config[name];

  const dotenv: Env = Object.assign(
    {},
    ...files(".env", option("env-file", inherited)).map(readDotenv),
  );
  const env = { ...inherited, ...dotenv };
  const typed = flagValues(args, "--set-env").map(({ value }) => value);
  if (env.AIDER_SET_ENV?.startsWith("[")) return { unrouted: "AIDER_SET_ENV holds a list" };
  const saved = typed.length > 0 ? {} : assignments([option("set-env", env) ?? []].flat());
  Object.assign(env, saved, assignments(typed));
  const base = option("openai-api-base", env);
  if (base) env.OPENAI_API_BASE = `${base}`;

  const urls = readBaseUrls(profile as Profile, env);
  if ("unrouted" in urls) return urls;
  const hidden = Object.keys(urls.own).find((name) => !isShowable(urls.own[name]));
  if (hidden) return { unrouted: `${hidden} has a query, which other users would see` };
  // Our --set-env replaces the saved list. That may hold keys, so it travels in the environment,
  // where other users cannot read it. But there a `.env` file would overwrite it.
  const contested = Object.keys(saved).find((name) =>
    name in dotenv && dotenv[name] !== saved[name] && !(name in urls.own)
  );
  if (contested) return { unrouted: `set-env and a .env file disagree on ${contested}` };
  return {
    upstreams: {},
    env,
    wire(offer) {
      const routed = { ...withBaseUrls(offer.env, urls, offer), ...offer.exemptions };
      const addresses = Object.entries(routed).filter(([name]) => !name.startsWith("CAVE"));
      const ours = addresses.map(([name, text]) => `--set-env=${name}=${text}`);
      if (routed.OPENAI_API_BASE) ours.push(`--openai-api-base=${routed.OPENAI_API_BASE}`);
      return {
        args: args.toSpliced(optionsOf(args).length, 0, ...ours),
        env: { ...saved, ...routed },
      };
    },
  };
};

function assignments(items: unknown[]): Env {
  const pairs = items.map((item) => /^([^=]+)=(.*)$/s.exec(`${item}`));
  return Object.fromEntries(
    pairs.flatMap((pair) => pair ? [[pair[1].trim(), pair[2].trim()]] : []),
  );
}
