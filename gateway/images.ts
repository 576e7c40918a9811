import { formatOf, FORMATS } from "../engine/pixel/formats.ts";
import type { PixelRoom } from "../engine/pixel/gate.ts";
import type { Json } from "./json.ts";

/** Text to put into a body, in front of the byte at an offset. */
export interface Insertion {
  before: number;
  text: string;
}

/** Where PNG pages, in base64, go beside one of a result's texts. */
export type PlaceImages = (text: Json, pages: readonly string[]) => Insertion[];

/** How each protocol marks an image. Inside a string the quotes would be escaped. */
const IMAGE = /"(?:image|input_image|inline_?[dD]ata|file_?[dD]ata)"/g;

/** The room for images in a request, if its model is listed and their price is known. */
export function roomIn(
  body: Json,
  model: string | undefined,
  listed: readonly string[],
): PixelRoom | undefined {
  const format = model !== undefined && listed.includes(model) ? formatOf(model) : undefined;
  return format &&
    { format, pages: FORMATS[format].maxImages - (body.raw.match(IMAGE)?.length ?? 0) };
}

/**
 * For content that is a string or a list of parts. The images go in front of the text's part, so
 * that a cache breakpoint on it still covers them.
 */
export function amongParts(
  content: Json | undefined,
  textType: string,
  image: (png: string) => object,
): PlaceImages {
  return (text, pages) => {
    const images = pages.map((png) => `${JSON.stringify(image(png))},`).join("");
    const part = content?.items.find(({ end }) => end > text.start);
    if (part) return [{ before: part.start, text: images }];
    return [
      { before: text.start, text: `[${images}{"type":"${textType}","text":` },
      { before: text.end, text: "}]" },
    ];
  };
}
