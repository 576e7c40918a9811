import { note } from "../gaps.ts";
import { type JsonNode, minified } from "../json/parse.ts";
import { mentions } from "../signals.ts";
import { mustStay, restates, shortened } from "./descriptions.ts";

/** Where MCP, Anthropic and OpenAI put a tool's input schema. */
const INPUTS = ["inputSchema", "input_schema", "parameters"];
/** Keywords whose value is a schema or a list of them. Any other value is data, and is copied. */
const SUBSCHEMAS = new Set([
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "not"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
  ...["allOf", "anyOf", "oneOf", "if", "then", "else"],
]);
/** Keywords whose value maps names, which may be any word, to schemas. */
const NAMED = new Set([
  "properties",
  "patternProperties",
  "dependentSchemas",
  "$defs",
  "definitions",
]);
/** Keywords that mean different things, or nothing, in some dialect of JSON Schema. */
const DIALECTAL =
  /"(?:\$(?!schema")\w+|(?:prefix|additional|unevaluated)Items|unevaluatedProperties|dependen\w+|m..Contains)":|"items":\[|"exclusiveM\w+":[tf]/;
const MODERN_DIALECT = /draft-07|2019-09|2020-12/;
/** Members of a tool that say nothing about how to call it. */
const NOT_FOR_CALLING = new Set(["outputSchema", "icons"]);
/** What MCP assumes of a tool that has no `execution`. */
const NO_TASKS = '{"taskSupport":"forbidden"}';

/** Writes a JSON text densely, with a line for each tool definition in it. */
export class ToolsView {
  /** How many tools were written. */
  tools = 0;
  /** The kinds of thing that were left out. */
  readonly leftOut = new Set<string>();
  /** The last description of each property name. */
  readonly #described = new Map<string, string>();

  constructor(readonly text: string, readonly wanted: string[]) {}

  /** The view of any value. Outside tools, it is only minified. */
  of(node: JsonNode): string {
    const has = (key: string) => node.children!.some((child) => child.key === key);
    if (!node.children) return this.#copy(node);
    const input = node.children.find(({ key }) => INPUTS.includes(key ?? ""));
    const isTool = input && this.text[input.start] === "{" && has("name") &&
      input.children!.some(({ key }) => key === "type" || key === "properties");
    return isTool ? `\n${this.#tool(node, input)}` : this.#each(node, (child) => this.of(child));
  }

  #tool(tool: JsonNode, input: JsonNode): string {
    this.tools++;
    const name = this.#string(tool.children!.find(({ key }) => key === "name")!) ?? "";
    const isPortable = !DIALECTAL.test(this.#copy(input));
    return this.#each(tool, (member) => {
      const words = this.#string(member);
      if (member === input) return this.#schema(input, name, "", isPortable);
      if (NOT_FOR_CALLING.has(member.key!) && !this.#isWanted(member)) return this.#drop(member);
      if (member.key === "annotations" && member.children) {
        return this.#each(
          member,
          (hint) => this.#isCaption(hint) ? this.#drop(hint) : this.#copy(hint),
        );
      }
      if (member.key === "execution" && this.#copy(member) === NO_TASKS) return this.#drop(member);
      if (words === undefined) return this.#copy(member);
      if (this.#isCaption(member)) return this.#drop(member);
      return member.key === "description" ? this.#shortened(words) : this.#copy(member);
    });
  }

  #schema(node: JsonNode, tool: string, name: string, isPortable: boolean): string {
    const inner = (child: JsonNode, as = name) => this.#schema(child, tool, as, isPortable);
    if (!node.children) return this.#copy(node);
    if (this.text[node.start] === "[") return this.#each(node, (child) => inner(child));
    return this.#each(node, (member) => {
      const key = member.key!;
      if (SUBSCHEMAS.has(key)) return inner(member);
      if (NAMED.has(key) && member.children) {
        return this.#each(member, (child) => inner(child, child.key));
      }
      const words = this.#string(member);
      if (words === undefined) return this.#copy(member);
      if (key === "$schema" && isPortable && MODERN_DIALECT.test(words)) return this.#drop(member);
      if (key === "title" && restates(words, `${tool} ${name} arguments`)) {
        return this.#drop(member);
      }
      return key === "description" ? this.#description(words, tool, name) : this.#copy(member);
    });
  }

  #description(words: string, tool: string, name: string): string | undefined {
    const repeats = this.#described.get(name) === words;
    this.#described.set(name, words);
    if (restates(words, `${tool} ${name}`) && !mustStay(words, this.wanted)) {
      return void this.leftOut.add("descriptions that repeat a name");
    }
    const pointer = JSON.stringify(note(`as ${name} above`));
    const short = this.#shortened(words);
    return repeats && name !== "" && pointer.length < short.length ? pointer : short;
  }

  #shortened(words: string): string {
    const short = shortened(words, this.wanted);
    if (short !== words) this.leftOut.add("parts of descriptions");
    return JSON.stringify(short);
  }

  #drop({ key }: JsonNode): undefined {
    this.leftOut.add(key!);
  }

  /** An object or array with each value as `write` gives it, and without those it gives none. */
  #each(node: JsonNode, write: (child: JsonNode) => string | undefined): string {
    const members = node.children!.flatMap((child) => {
      const value = write(child);
      return value === undefined ? [] : child.key === undefined ? value : `"${child.key}":${value}`;
    });
    return this.text[node.start] + members.join(",") + this.text[node.end - 1];
  }

  /** A title for people to read, which warns of nothing. */
  #isCaption(node: JsonNode): boolean {
    return node.key === "title" && !mustStay(this.#copy(node), this.wanted);
  }

  #isWanted(node: JsonNode): boolean {
    return mentions(this.#copy(node), this.wanted);
  }

  #string(node: JsonNode): string | undefined {
    return this.text[node.start] === '"' ? JSON.parse(this.#copy(node)) : undefined;
  }

  #copy({ start, end }: JsonNode): string {
    return minified(this.text.slice(start, end));
  }
}
