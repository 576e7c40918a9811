import type { CompressorOptions, Part } from "../compressor.ts";
import { counted, note } from "../gaps.ts";
import { tally } from "../records/entry.ts";
import { isChrome } from "./chrome.ts";
import { tableView } from "./table.ts";
import { childrenNamed, type Element, parseHtml, UNREAD } from "./tree.ts";

const BLOCKS = new Set(
  ("address article aside blockquote body br caption center dd details div dl dt fieldset " +
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p section " +
    "summary table td th title tr ul").split(" "),
);
/** What stands around an inline element's text, where it would else fuse or change its meaning. */
const MARKS = new Map(Object.entries({
  sup: ["^", ""],
  del: ["~~", "~~"],
  s: ["~~", "~~"],
  button: [" ", " "],
  label: [" ", " "],
  option: [" ", "; "],
}));
/** A link that says no more than this is a heading's permalink. */
const PERMALINK = /^[#¶§🔗]$/u;
/**
 * A page with less text is a shell for scripts, and an agent that fetched it wants its markup.
 * A page with less text besides its menus is there for those.
 */
const MIN_TEXT_CHARS = 200;

/** The readable text of the HTML that starts at `offset`, after a note of what is left out. */
export function pageView(
  text: string,
  offset: number,
  options: CompressorOptions,
): Part[] | undefined {
  const page = parseHtml(text, offset);
  if (!page || page.chars < (options.forAgent ? MIN_TEXT_CHARS : 1)) return undefined;
  const view = new PageWriter(options, (element) => isChrome(element, page)).write(page);
  const isBare = view.slice(1).join("").length < MIN_TEXT_CHARS;
  return isBare ? new PageWriter(options, () => false).write(page) : view;
}

class PageWriter {
  private readonly parts: Part[] = [];
  private readonly leftOut: string[] = [];
  private readonly targets = new Set<string>();
  /** The line being written, and the bullet or heading mark that it will get. */
  private line = "";
  private prefix = "";
  private lists = 0;
  private inCell = false;

  constructor(
    private readonly options: CompressorOptions,
    private readonly isMenu: (element: Element) => boolean,
  ) {}

  write(page: Element): Part[] {
    this.children(page);
    this.endLine();
    const counts = tally(this.leftOut).map(([noun, count]) => counted(count, noun));
    return [note(`HTML as text. Left out: ${["markup", ...counts].join(", ")}`), ...this.parts];
  }

  private children({ name, children, attributes }: Element): void {
    let number = /^-?\d+$/.test(attributes.start ?? "") ? Number(attributes.start) : 1;
    for (const child of children) {
      if (typeof child === "string") this.line += child;
      else this.element(child, child.name === "li" && name === "ol" ? `${number++}.` : "-");
    }
  }

  private element(element: Element, bullet: string): void {
    const { name, attributes } = element;
    const unread = UNREAD.get(name) ?? (this.isMenu(element) ? "menu" : undefined);
    if (unread) this.leftOut.push(unread);
    else if (name === "a") this.link(element);
    else if (name === "img") this.line += attributes.alt ? ` ${attributes.alt} ` : "";
    else if (name === "input") this.input(element);
    else if (name === "pre" && !this.inCell) this.code(element);
    else if (name === "table" && !element.hasStructure) this.table(element);
    else if (BLOCKS.has(name)) this.block(element, bullet);
    else {
      const [before, after] = (element.chars > 0 && MARKS.get(name)) || ["", ""];
      this.line += before;
      this.children(element);
      this.line += after;
    }
  }

  private block(element: Element, bullet: string): void {
    const { name } = element;
    const isList = Number(name === "ul" || name === "ol");
    const prefix = name === "li"
      ? `${" ".repeat(Math.max(0, this.lists - 1))}${bullet} `
      : /^h\d$/.test(name) && `${"#".repeat(Number(name[1]))} `;
    this.endLine();
    if (prefix && !this.inCell) this.prefix = prefix;
    this.lists += isList;
    this.children(element);
    this.lists -= isList;
    this.endLine();
    if (prefix) this.prefix = "";
  }

  /** A target is given once. Within the site, it is given only to an agent, which may follow it. */
  private link(element: Element): void {
    const { href = "" } = element.attributes;
    const label = element.chars <= 2 ? verbatim(element).trim() : "";
    if (href.includes("#") && PERMALINK.test(label)) return;
    this.children(element);
    if (/^(?:$|#|javascript:|data:)/.test(href) || this.targets.has(href)) return;
    this.targets.add(href);
    const isShown = element.chars > 0 && (this.options.forAgent || /^(?:\w+:|\/\/)/.test(href));
    if (!isShown) this.leftOut.push("link target");
    else if (element.children[0] !== href) this.line += ` (${href})`;
  }

  private input({ attributes: { type = "text", name, value, checked } }: Element): void {
    if (type === "checkbox" && this.inCell) this.line += checked === undefined ? "[ ]" : "[x]";
    else if (this.options.forAgent && name) {
      this.line += ` <input ${type} ${name}${value ? `=${value}` : ""}> `;
    }
  }

  private code(element: Element): void {
    this.endLine();
    const code = verbatim(element).replace(/^\n+/, "").trimEnd();
    const fence = code.includes("```") ? "~~~~" : "```";
    if (code) this.parts.push(`${fence}\n${code}\n${fence}`);
  }

  /** A table that holds no other structure is data. Any other lays out the page. */
  private table(table: Element): void {
    const rows = childrenNamed(table, "tr");
    // The caption, and whatever else stands outside the cells.
    const rest = [table, ...rows].flatMap(({ children }) => children).filter((child) =>
      typeof child === "string" || !/^t[rdh]$/.test(child.name)
    );
    this.block({ ...table, children: rest }, "");
    if (rows.length === 0) return;
    for (const part of tableView(rows, (cell) => this.cell(cell), this.options)) {
      this.parts.push(part);
    }
  }

  private cell(cell: Element): string {
    this.inCell = true;
    this.children(cell);
    this.inCell = false;
    return this.takeLine();
  }

  private endLine(): void {
    if (this.inCell) return void (this.line += " ");
    const line = this.takeLine();
    if (!line) return;
    this.parts.push(this.prefix + line);
    this.prefix = "";
  }

  private takeLine(): string {
    const line = this.line.replace(/\s{2,}|[^\S ]/g, " ").trim();
    this.line = "";
    return line;
  }
}

/** An element's text with its spaces and line breaks. */
function verbatim(node: Element | string): string {
  if (typeof node === "string") return node;
  if (node.name === "br") return "\n";
  const text = UNREAD.has(node.name) ? "" : node.children.map(verbatim).join("");
  if (/^\s*\d+\s*$/.test(text) && isLineNumber(node)) return `${text.trim()} `;
  return node.name === "div" && !text.endsWith("\n") ? `${text}\n` : text;
}

/** Only a style sheet sets such a number apart from the code after it. */
function isLineNumber({ attributes }: Element): boolean {
  return attributes.href?.startsWith("#") || /line-?n/i.test(attributes.class ?? "");
}
