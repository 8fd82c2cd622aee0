// The list of skills that `#` opens in the message box.
import { skillMatches, skills } from "../core/catalogue.js";
import { fill, h, uniqueId } from "../core/dom.js";
import t from "../phrases/chat.js";
import { toastError } from "../ui/toast.js";

// Chinese is typed without spaces, so only a Latin letter or a digit before it makes a # part of a word.
const TYPED = /(?<![A-Za-z\d/])[#＃]([^\s#＃]*)$/;

export function skillPicker(box, onpick) {
  const { input } = box;
  const element = h("div.picker", {
    id: uniqueId(),
    role: "listbox",
    tabindex: 0,
    "aria-label": t("skills"),
    hidden: true,
    onmousedown: (event) => event.preventDefault(),
  });
  let found = [];
  let active = 0;
  const typed = () => input.value.slice(0, input.selectionStart).match(TYPED);

  function show(list, at = 0) {
    [found, active] = [list, at];
    fill(element, found.map(option)).hidden = !found.length;
    if (found.length) input.setAttribute("aria-activedescendant", `${element.id}-${active}`);
    else input.removeAttribute("aria-activedescendant");
    element.children[active]?.scrollIntoView({ block: "nearest" });
  }

  const option = (skill, at) =>
    h(
      "div",
      { id: `${element.id}-${at}`, role: "option", "aria-selected": at === active, onclick: () => pick(skill) },
      h("p.row.apart", h("strong", skill.name), h("span.eyebrow", skill.group)),
      h("p.hint", skill.description),
    );

  function pick({ id, name }) {
    const [start, end] = [typed()?.index ?? input.selectionStart, input.selectionStart];
    box.set(input.value.slice(0, start) + input.value.slice(end));
    input.setSelectionRange(start, start);
    show([]);
    onpick({ id, name });
  }

  async function filter() {
    const all = typed() ? await skills().catch(() => []) : [];
    const wanted = typed()?.[1];
    show(wanted === undefined ? [] : all.filter((skill) => skillMatches(skill, wanted)));
  }

  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-controls", element.id);
  input.addEventListener("input", filter);
  input.addEventListener("blur", () => show([]));

  return {
    element,
    open() {
      input.focus();
      skills().then(show, toastError);
    },
    close: () => show([]),
    /** True if the key was for the list. */
    takes({ key }) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[key];
      if (!found.length) return false;
      if (step) show(found, (active + step + found.length) % found.length);
      else if (key === "Enter" || key === "Tab") pick(found[active]);
      else if (key === "Escape") show([]);
      else return false;
      return true;
    },
  };
}
