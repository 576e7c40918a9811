import { ask } from "./api.js";
import { card, filler, h } from "./elements.js";
import { basisOf, count, shown } from "./figures.js";

/** The recent views, and one of them, or any other, beside its original. */
export async function viewsCard() {
  const views = await ask("views");
  const place = h("div.comparison");
  const fill = filler(place);
  const show = (query) => fill(async () => comparison(await ask("comparison", query), query, show));
  function open(query, row) {
    for (const each of rows) each.ariaPressed = String(each === row);
    show(query);
  }
  const rows = views.map(({ handle, id, type, opening, savedTokens }, i) =>
    h(
      "button",
      { onclick: () => open({ handle, id }, rows[i]) },
      h("b", type),
      h("code", visible(opening)),
      h("span", shown(savedTokens, count), " tokens saved ", basisOf(savedTokens)),
    )
  );
  const input = h("input", { placeholder: "ccr_…", ariaLabel: "A handle", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    open({ handle: input.value });
  };
  rows[0]?.click();
  return card(
    "views",
    "Recent views",
    h("form", { onsubmit }, input, h("button", "Show")),
    rows.length > 0 ? h("div.list", rows) : h("p.note", "No result has been shortened yet."),
    place,
  );
}

function comparison({ handle, type, view, original, pages, tokens, wasSent }, query, show) {
  // The pager is drawn anew, so the keyboard is given its place back.
  const turn = (name) => async (number, control) => {
    await show({ ...query, handle, [name]: number });
    document.querySelector(`.${name} .pager [aria-label="${control.ariaLabel}"]`)?.focus();
  };
  const side = (name, title, sheet, marked, images = []) =>
    h(
      `section.${name}`,
      h(
        "div.head",
        h("h3", title),
        h("span.note", shown(tokens[name], count), " tokens ", basisOf(tokens[name])),
        sheet.of > 1 && pager(sheet, turn(name)),
      ),
      h("div.text", { tabIndex: 0 }, lines(sheet, marked), images),
    );
  const images = pages.map((page, i) =>
    h("img", {
      src: `data:image/png;base64,${page}`,
      alt: `Page ${i + 1} of ${pages.length}`,
      title: "Click for the full size",
      onclick: ({ target }) => target.classList.toggle("full"),
    })
  );
  const kept = new Set(linesOf(view).map((line) => line.trim()).filter(Boolean));
  return [
    side("view", `${wasSent ? "View" : "View on request"} (${type})`, view, new Set(), images),
    side("original", "Original", original, kept),
    h("p.note", h("code", handle), " Shaded lines are also in the view, word for word."),
  ];
}

function pager({ number, of }, turn) {
  const button = (label, ariaLabel, to) =>
    h("button", {
      ariaLabel,
      disabled: to < 1 || to > of,
      onclick: ({ target }) => turn(to, target),
    }, label);
  const onchange = ({ target }) => target.reportValidity() && turn(target.valueAsNumber, target);
  const field = { type: "number", min: 1, max: of, value: number, required: true, onchange };
  return h(
    "div.pager.note",
    button("‹", "Previous part", number - 1),
    h("label", "Part ", h("input", { ...field, ariaLabel: "Part" }), ` of ${count(of)}`),
    button("›", "Next part", number + 1),
  );
}

function lines(sheet, marked) {
  return linesOf(sheet).map((line, i) => {
    const row = h(`div.line.${marked.has(line.trim()) ? "kept" : ""}`, h("span", visible(line)));
    row.dataset.number = sheet.firstLine + i;
    return row;
  });
}

function linesOf({ text }) {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** Control characters as their symbols, such as ␛. A browser would hide them. */
function visible(text) {
  const symbol = (control) => String.fromCharCode(0x2400 + control.charCodeAt(0));
  return text.replace(/[^\t\n -\uffff]/g, symbol);
}
