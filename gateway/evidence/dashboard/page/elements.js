/** An element, as `h("p.note", { title }, "text")`. A string is always text, never markup. */
export function h(name, ...rest) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (rest[0]?.constructor === Object) Object.assign(element, rest.shift());
  for (const child of rest.flat(Infinity)) if (child) element.append(child);
  return element;
}

/** A titled box, with something at the other end of its title. */
export function card(name, title, aside, ...children) {
  return h(`section.card.${name}`, h("div.head", h("h2", title), aside), children);
}

/** Buttons of which one is pressed. Only a click calls `choose`. */
export function choices(labels, chosen, choose) {
  const buttons = labels.map((label) =>
    h("button", {
      ariaPressed: String(label === chosen),
      onclick({ currentTarget }) {
        for (const each of buttons) each.ariaPressed = String(each === currentTarget);
        choose(label);
      },
    }, label)
  );
  return h("div.choices", buttons);
}

/** A bar that is filled to a share from 0 to 1. */
export function meter(share) {
  const fill = h("span");
  fill.style.width = `${100 * share}%`;
  return h("span.meter", fill);
}

/**
 * A function that fills `place` with what an async `make` gives, or with its error. Of calls that
 * overlap, the last one counts.
 */
export function filler(place) {
  let latest;
  return async (make) => {
    const call = latest = {};
    place.ariaBusy = "true";
    const made = await make().catch(({ message }) =>
      h("p.notice.fault", { role: "alert" }, message)
    );
    if (call !== latest) return;
    place.replaceChildren(...[made].flat().filter(Boolean));
    place.ariaBusy = "false";
  };
}
