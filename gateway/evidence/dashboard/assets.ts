import api from "./page/api.js" with { type: "text" };
import app from "./page/app.js" with { type: "text" };
import breakdown from "./page/breakdown.js" with { type: "text" };
import chart from "./page/chart.js" with { type: "text" };
import elements from "./page/elements.js" with { type: "text" };
import figures from "./page/figures.js" with { type: "text" };
import icon from "./page/icon.svg" with { type: "text" };
import index from "./page/index.html" with { type: "text" };
import overview from "./page/overview.js" with { type: "text" };
import reportStyle from "./page/report.css" with { type: "text" };
import style from "./page/style.css" with { type: "text" };
import viewsStyle from "./page/views.css" with { type: "text" };
import views from "./page/views.js" with { type: "text" };

const SCRIPT = "text/javascript";

/** The page's files, by path. They are the same for everyone, and hold no data. */
export const ASSETS: ReadonlyMap<string, [type: string, text: string]> = new Map([
  ["/", ["text/html", index]],
  ["/style.css", ["text/css", style]],
  ["/report.css", ["text/css", reportStyle]],
  ["/views.css", ["text/css", viewsStyle]],
  ["/icon.svg", ["image/svg+xml", icon]],
  ["/api.js", [SCRIPT, api]],
  ["/app.js", [SCRIPT, app]],
  ["/breakdown.js", [SCRIPT, breakdown]],
  ["/chart.js", [SCRIPT, chart]],
  ["/elements.js", [SCRIPT, elements]],
  ["/figures.js", [SCRIPT, figures]],
  ["/overview.js", [SCRIPT, overview]],
  ["/views.js", [SCRIPT, views]],
]);
