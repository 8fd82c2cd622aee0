// Shows the view that the address names.
import { isOperator } from "../core/account.js";
import { fill, h } from "../core/dom.js";
import { currentRoute, setTitle } from "../core/router.js";
import t from "../phrases/shell.js";
import { routes } from "../routes.js";
import { linkButton } from "../ui/buttons.js";
import { hasUnsaved, mayLeave } from "../ui/leaving.js";
import { empty, failure, loading } from "../ui/states.js";

export const allowedRoutes = () => routes.filter((route) => !route.operator || isOperator());

export function outlet(shellSignal) {
  const main = h("main", { tabindex: -1 });
  let visit;

  async function show() {
    visit?.abort();
    const { signal } = (visit = new AbortController());
    const found = currentRoute(allowedRoutes());
    setTitle(t(found?.route.title ?? "notFound"));
    if (!found) return fill(main, empty("info", t("notFound"), t("notFoundText"), linkButton(t("newVideo"), "#/")));
    fill(main, h("div.page", loading()));
    const module = await found.route.load().catch(reportError);
    if (signal.aborted) return;
    // A browser does not fetch a failed module again, and a new version has other addresses.
    if (!module)
      return fill(
        main,
        failure(new Error(t("reload")), () => location.reload()),
      );
    fill(main, module.default({ params: found.params, query: found.query, signal }));
    main.scrollTop = 0;
  }

  async function follow({ oldURL }) {
    if (!hasUnsaved()) {
      main.focus();
      return show();
    }
    // A change of address cannot be prevented. The old one is put on top, and taken off if the user means to go.
    history.pushState(null, "", oldURL);
    if (!(await mayLeave())) return;
    visit.abort();
    history.back();
  }

  addEventListener("hashchange", follow, { signal: shellSignal });
  shellSignal.addEventListener("abort", () => visit.abort());
  show();
  return main;
}
