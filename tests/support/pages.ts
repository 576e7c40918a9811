import { marked } from "marked";

const many = (length, make) => Array.from({ length }, (_, n) => make(n)).join("");
const pick = (items, n) => items[(n * 7 + (n >> 2)) % items.length];
const links = (names) =>
  `<ul>${
    names.map((name) => `<li><a href="/${name.toLowerCase().replaceAll(" ", "-")}">${name}</a>`)
      .join("")
  }</ul>`;
const PEOPLE = ["Ada", "Bao", "Chidi", "Dana", "Emil", "Farah", "Goran", "Hana", "Ivo"];
const THINGS = ["kettle", "lamp", "desk", "stool", "clock", "rug", "shelf", "mirror", "vase"];
const KINDS = ["Oak", "Steel", "Linen", "Copper", "Walnut", "Glass", "Stone", "Wool"];

/** A page within a site's header and footer. */
const framed = (title, main) =>
  `<title>${title}</title><header><nav aria-label=Site>${
    links(["Home", "Products", "Pricing", "Docs", "Blog", "Support", "Sign in"])
  }</nav><input type=search aria-label=Search></header><main>${main}</main><footer>${
    links(["About", "Careers", "Press", "Status", "Privacy", "Terms of use", "Contact us"])
  }</footer>`;

/** Pages of this project's manual, as one page. */
export const manual = (...names) =>
  framed(
    "Manual",
    names.map((name) =>
      marked.parse(Deno.readTextFileSync(new URL(`../../docs/${name}.md`, import.meta.url)))
    ).join(""),
  );

export const orders = (count) =>
  framed(
    "Orders",
    `<h1>Orders</h1><table><thead><tr><th>Order<th>Customer<th>Status<th>Total<th>Action<tbody>${
      many(count, (n) =>
        `<tr><td><a href=/orders/${1000 + n}>${1000 + n}</a><td>${pick(PEOPLE, n)}<td>${
          n === count >> 1 ? "disputed" : pick(["paid", "sent", "open"], n)
        }<td>${20 + n * 37 % 180}.50<td><button>Refund</button>`)
    }</table>`,
  );

const regions = new Intl.DisplayNames("en", { type: "region", fallback: "none" });
const COUNTRIES = [
  ...new Set(
    Array.from(
      { length: 676 },
      (_, n) => regions.of(String.fromCharCode(65 + n / 26, 65 + n % 26)),
    ),
  ),
].filter(Boolean).sort();
const field = (label, name, more = "") =>
  `<div><label for=${name}>${label}</label><input id=${name} name=${name} ${more}></div>`;

export const checkout = framed(
  "Checkout",
  `<h1>Checkout</h1><form method=post action=/order><fieldset><legend>Account</legend>
  ${field("Full name", "name", "required value=Guest")}${field("Email", "email", "type=email")}
  ${field("Password", "secret", "type=password aria-describedby=hint")}
  <small id=hint>At least 12 characters.</small></fieldset><fieldset><legend>Delivery</legend>
  ${field("Street", "street")}${field("City", "city")}${field("Postcode", "postcode")}
  <label>Country <select name=country>${COUNTRIES.map((name) => `<option>${name}`).join("")}
  </select></label>${field("Deliver on", "day", "type=date")}
  <label><input type=radio name=speed value=standard checked> Standard</label>
  <label><input type=radio name=speed value=express> Express</label>
  <label>Notes <textarea name=notes></textarea></label></fieldset>
  <label><input type=checkbox name=terms> I accept the terms</label>
  <button>Place order</button></form>`,
);

/** Drawn by a script, from plain boxes. */
export const tracker = (count) =>
  framed(
    "Tracker",
    `<h1>Tasks</h1><div role=tablist><button role=tab aria-selected=true aria-controls=open>Open
  </button><button role=tab>Done</button></div><div id=open role=tabpanel></div><script>
  const [people, things] = ${JSON.stringify([PEOPLE, THINGS])};
  setTimeout(() => { for (let n = 0; n < ${count}; n++) {
    const card = document.createElement("div");
    card.innerHTML = \`<div><input type=checkbox aria-label=Done></div><div><div><b>T-\${n}</b>
      Restock the \${things[n % 9]}</div><div>\${people[n * 5 % 9]}</div></div><div>Archive</div>\`;
    card.lastChild.onclick = () => card.remove();
    document.getElementById("open").append(card);
  } }, 50)</script>`,
  );

export const shop = framed(
  "Shop",
  `<h1>Furniture</h1><aside>${
    KINDS.map((kind) => `<label><input type=checkbox> ${kind}</label>`).join("")
  }</aside><ul>${
    many(72, (n) => {
      const name = `${KINDS[n % 8]} ${THINGS[n % 9]}`;
      return `<li><article><h2><a href="/products/${n}">${name}</a></h2><p>$${15 + n * 13 % 240}</p>
      <p>${n * 11 % 90} reviews</p><button>Add to basket</button></article>`;
    })
  }</ul>`,
);
