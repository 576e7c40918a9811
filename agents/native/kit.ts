import { join } from "node:path";
import { readText } from "../builders/reading.ts";
import { selfInvocation } from "../self.ts";
import { SKILLS } from "../skills/skills.ts";
import { replaceFile } from "./replace_file.ts";
import { posixWord } from "./shell.ts";

/**
 * The launcher and the skills, at paths that outlast launches and upgrades. Agents put a skill's
 * path in their prompt and trust a hook by its command, so neither may change.
 */
export class Kit {
  readonly #home: string;
  /** It is also a Claude Code plugin, with the skills. */
  readonly folder: string;
  readonly skills: string;
  /** A script that runs this installation, with this home. */
  readonly launcher: string;

  constructor(home: string) {
    this.#home = home;
    this.folder = join(home, "kit");
    this.skills = join(this.folder, "skills");
    this.launcher = join(this.folder, "caveman");
  }

  /** Brings the launcher and the skills up to date. */
  refresh(): this {
    // An upgrade may remove a versioned folder, such as Homebrew's.
    const onPath = Deno.build.standalone ? "caveman" : "deno";
    this.writeCommand("caveman", onPath);
    if (Deno.build.os === "windows") {
      const { command, args } = selfInvocation();
      const literal = (text: string) => text.replaceAll("%", "%%");
      const batch = [
        "@echo off",
        "chcp 65001 >nul",
        `set "CAVEMAN_HOME=${literal(this.#home)}"`,
        `set "program=${literal(command)}"`,
        `if not exist "%program%" set "program=${onPath}"`,
        `"%program%" ${args.map((arg) => `"${literal(arg)}"`).join(" ")} %*\r\n`,
      ];
      this.write({ "caveman.cmd": batch.join("\r\n") });
    }
    this.write({ ...skillFiles("skills"), ".claude-plugin/plugin.json": { name: "caveman" } });
    return this;
  }

  /** Writes a script that runs this installation, or else `fallback` from PATH, with this home. */
  writeCommand(name: string, fallback?: string): void {
    const { command, args } = selfInvocation();
    const script = [
      "#!/bin/sh",
      `export CAVEMAN_HOME=${posixWord(this.#home)}`,
      `program=${posixWord(command)}`,
      ...fallback ? [`[ -x "$program" ] || program=${fallback}`] : [],
      `exec "$program" ${args.map(posixWord).join(" ")} "$@"\n`,
    ];
    this.write({ [name]: script.join("\n") }, 0o700);
  }

  /** Writes text or JSON files that differ from what is there. */
  write(files: Record<string, unknown>, mode?: number): void {
    for (const [name, content] of Object.entries(files)) {
      const text = typeof content === "string" ? content : JSON.stringify(content);
      if (readText(this.folder, name) !== text) replaceFile(join(this.folder, name), text, mode);
    }
  }
}

/** Each skill's text, by its path in `folder`. */
export function skillFiles(folder: string): Record<string, string> {
  return Object.fromEntries(
    Object.entries(SKILLS).map(([name, text]) => [join(folder, name, "SKILL.md"), text]),
  );
}
