import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { deno, ROOT } from "./deno.ts";

interface Package {
  name: string;
  version: string;
  localPath: string;
}

/** The licences of the font and of every locked package, which a bundle must carry with it. */
export async function notices(): Promise<string> {
  const { npmPackages } = JSON.parse(await deno(ROOT, "info", "--json", "main.ts"));
  const packages = Object.values<Package>(npmPackages).filter((each) => existsSync(each.localPath));
  return [
    `==== The font of pixel mode\n\n${Deno.readTextFileSync(join(ROOT, "engine/pixel/OFL.txt"))}`,
    ...packages.map((each) => `==== ${each.name} ${each.version}\n\n${licenceOf(each)}`),
  ].join("\n\n");
}

function licenceOf({ localPath }: Package): string {
  const read = (file: string): string => Deno.readTextFileSync(join(localPath, file));
  const texts = readdirSync(localPath).filter((file) =>
    /^(licen[cs]e|notice|cgmanifest)/i.test(file)
  );
  return texts.map(read).join("\n") || `Licence: ${JSON.parse(read("package.json")).license}`;
}
