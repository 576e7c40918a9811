import { join } from "node:path";
import { hasFlag, type Profile } from "../profile.ts";
import { readBaseUrls, withBaseUrls } from "./base_urls.ts";
import type { Builder } from "./builder.ts";
import { folderWith, readDotenv } from "./user_files.ts";

/** The builder of an agent whose profile says everything. */
export function declarative(profile: Profile): Builder {
  return ({ args, env, cwd }) => {
    const { injection } = profile;
    if (injection.method === "config-file") {
      const { variable, flag } = injection;
      const displaced = variable && env[variable] ? variable : flag && hasFlag(args, flag) && flag;
      if (displaced) return { unrouted: `its overlay would displace your own ${displaced}` };
    }
    // Many programs fill in unset variables from this file, and nothing says whether this one does.
    const dotenv = readDotenv(join(folderWith(".env", cwd) ?? cwd, ".env"));
    const urls = readBaseUrls(profile, env, dotenv);
    if ("unrouted" in urls) return urls;
    return {
      upstreams: {},
      env,
      wire: (offer) => ({
        args: [...offer.injected.args, ...args],
        env: { ...withBaseUrls(offer.injected.env, urls, offer), ...offer.exemptions },
        files: offer.injected.files,
      }),
    };
  };
}
