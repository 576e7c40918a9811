import type { Json } from "../json.ts";
import { countAt, isSet, modelIn, sumOf, withoutCache } from "./fields.ts";
import type { Entry, Protocol } from "./protocol.ts";

const METHOD = /(?::|%3A)(generateContent|streamGenerateContent|countTokens)$/;
const MODEL = /\/(?:models|tunedModels|endpoints)\/([^/]+)(?::|%3A)\w+$/;
/** A response is any object. Google's convention is the first two keys; libraries use the others. */
const TEXT_KEYS = ["output", "error", "content", "result"];
const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

/**
 * Gemini's generateContent, on the Gemini API, Vertex AI and Code Assist. Requests may spell keys
 * in snake case, and give one value in place of a list.
 */
export const geminiGenerateContent: Protocol = {
  name: "gemini-generatecontent",
  endpoint(path) {
    const method = METHOD.exec(path)?.[1];
    if (!method) return undefined;
    return method === "countTokens" ? "counting" : "inference";
  },
  model: (body, path) =>
    modelIn(path, MODEL) ??
      (body.get("model") ?? requestOf(body).get("model"))?.string?.replace(/^models\//, ""),
  tools: (body) =>
    (requestOf(body).get("tools")?.list ?? []).flatMap((tool) =>
      (tool.get("functionDeclarations") ?? tool.get("function_declarations"))?.list ?? []
    ),
  mayForget(body) {
    const request = requestOf(body);
    return isSet(request.get("cachedContent")) || isSet(request.get("cached_content"));
  },
  *entries(body) {
    for (const content of requestOf(body).get("contents")?.list ?? []) {
      if (content.get("role")?.string === "model") yield { kind: "assistant" };
      for (const part of content.get("parts")?.list ?? []) yield* entriesOf(part);
    }
  },
  usage(message) {
    const usage = (message.get("response") ?? message).get("usageMetadata");
    const total = (...keys: string[]) => sumOf(keys.map((key) => countAt(usage, key)));
    return withoutCache({
      input: total("promptTokenCount", "toolUsePromptTokenCount"),
      cacheRead: total("cachedContentTokenCount"),
      output: total("candidatesTokenCount", "thoughtsTokenCount"),
    });
  },
  error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "UNAVAILABLE" } }),
};

/** Code Assist and `countTokens` each wrap the request. */
function requestOf(body: Json): Json {
  return ["request", "generateContentRequest", "generate_content_request"]
    .map((key) => body.get(key)).find(isSet) ?? body;
}

function entriesOf(part: Json): Entry[] {
  const call = part.get("functionCall") ?? part.get("function_call");
  if (isSet(call)) {
    const name = call.get("name")?.string ?? "";
    return [{ kind: "call", id: call.get("id")?.string, name, input: call.get("args") }];
  }
  const result = part.get("functionResponse") ?? part.get("function_response");
  if (!isSet(result)) return [];
  const response = result.get("response"), error = response?.get("error");
  const texts = TEXT_KEYS.map((key) => response?.get(key));
  return [{
    kind: "result",
    id: result.get("id")?.string,
    name: result.get("name")?.string,
    texts,
    isError: isSet(error) && !['""', "false"].includes(error.raw),
    // All of a result's images go in one list, so only a sole text can have any.
    placeImages: result.get("parts") || texts.filter(Boolean).length > 1
      ? undefined
      : (_, pages) => {
        const parts = pages.map((data) => ({ inlineData: { mimeType: "image/png", data } }));
        return [{ before: result.start + 1, text: `"parts":${JSON.stringify(parts)},` }];
      },
  }];
}
