import { findChrome, launchChrome } from "../../../agents/browser/chrome.ts";

/** A page in Chromium that reaches 127.0.0.1 and nothing else, with what it asked for and logged. */
export async function localPage() {
  const chrome = await launchChrome(findChrome(), "socks5://nowhere.invalid");
  const page = await chrome.context.browser().newPage();
  const [requests, problems] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", ({ message }) => problems.push(message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  const settled = () =>
    page.waitForFunction(() =>
      document.querySelector("#report > *") && !document.querySelector("[aria-busy=true]")
    );
  return {
    page,
    requests,
    problems,
    settled,
    open: (link) => page.goto(link).then(settled),
    press: (label) => page.click(`button::-p-text(${label})`).then(settled),
    text: (selector) => page.$eval(selector, ({ innerText }) => innerText),
    [Symbol.asyncDispose]: () => chrome[Symbol.asyncDispose](),
  };
}
