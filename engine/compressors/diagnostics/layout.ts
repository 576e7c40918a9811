import { charsIn } from "../lines.ts";

/** What is said of one place. */
export interface Remark {
  file: string;
  place: string;
  text: string;
}

/** Remarks under their files or under their texts, whichever is shorter. Each keeps its place. */
export function layOut(remarks: readonly Remark[]): string[] {
  if (remarks.length === 0) return [];
  const byFile = [...Map.groupBy(remarks, ({ file }) => file)].flatMap(([file, inFile]) => {
    const alike = [...Map.groupBy(inFile, ({ text }) => text)];
    if (alike.length === 1) return [`${located(file, inFile)} ${inFile[0].text}`];
    return [file, ...alike.map(([text, same]) => ` ${placesOf(same)} ${text}`)];
  });
  const byText = [...Map.groupBy(remarks, ({ text }) => text)].flatMap(([text, same]) => {
    const files = [...Map.groupBy(same, ({ file }) => file)].map((each) => located(...each));
    return files.length === 1 ? [`${files[0]} ${text}`] : [text, ` at ${files.join("; ")}`];
  });
  return charsIn(byText) < charsIn(byFile) ? byText : byFile;
}

function located(file: string, remarks: Remark[]): string {
  const places = placesOf(remarks);
  return places === "" ? file : `${file}:${places}`;
}

function placesOf(remarks: Remark[]): string {
  return remarks.map(({ place }) => place).join(" ").trim();
}
